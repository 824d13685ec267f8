// A launch's grid, clusters and blocks, the ids that one block reads, and what is wrong with it.
#pragma once

#include "views/common/ElidedLabel.h"
#include "views/common/Pane.h"
#include "views/common/ProseView.h"
#include "views/launch/LaunchLook.h"

class QComboBox;

namespace lanescope::views {

class LaunchPane : public Pane {
public:
  explicit LaunchPane(Cursor& cursor);

  bool applies() const override { return cursor_.isMlir(); }
  /// Whether the op is a launch at the cursor's step.
  bool hasLaunch(trace::InstructionId instruction) const;
  /// The chosen launch, with the sizes that were typed in; nothing if there is none.
  const std::optional<explain::LaunchSite>& shown() const { return shown_; }
  const explain::Point& picked() const { return picked_; }

private:
  class Grid;
  class Readings;
  /// A field for three sizes, which is open where they are not constants.
  struct Sizes {
    QLabel* label;
    QLineEdit* field;
  };

  Sizes addSizes(QHBoxLayout& header, const QString& name, const QString& tip);
  void refresh() override;
  void choose(int launch);
  void present();
  void pick(explain::Point block);

  QComboBox* launches_;
  Sizes gridSizes_{};
  Sizes clusterSizes_{};
  Sizes block_{};
  ElidedLabel* summary_;
  Grid* grid_;
  Readings* readings_;
  ProseView* warnings_;
  std::vector<explain::LaunchSite> sites_;
  std::optional<explain::LaunchSite> shown_;
  explain::Point picked_{};
};

} // namespace lanescope::views
