// One lane for each dialect, as high as its number of ops at each step that changed the module.
#pragma once

#include "core/explain/Dialects.h"
#include "views/common/ElidedLabel.h"
#include "views/common/Pane.h"

#include <QTreeWidget>

namespace lanescope::views {

class DialectsPane : public Pane {
public:
  explicit DialectsPane(Cursor& cursor);

  bool applies() const override { return cursor_.isMlir(); }

private:
  class Lanes;

  void refresh() override;
  bool eventFilter(QObject* watched, QEvent* event) override;
  /// The position among the counted steps that a point of the list lies over.
  std::optional<std::size_t> positionAt(QPoint point) const;

  QTreeWidget* list_;
  ElidedLabel* status_;
  explain::DialectCounts counts_;
  bool outdated_ = true;
};

} // namespace lanescope::views
