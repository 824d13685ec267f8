// One wave of the chosen launch, with the pickers of its block and wave, and the steps through it.
#pragma once

#include "views/common/ElidedLabel.h"
#include "views/common/Pane.h"
#include "views/lanes/LanesView.h"
#include "views/lanes/Picker.h"

namespace lanescope::views {

class LanesPane : public Pane {
public:
  explicit LanesPane(Cursor& cursor);

  bool applies() const override { return cursor_.runs()->isInUse; }
  /// For the menu.
  const QList<QAction*>& steppingActions() const { return stepping_; }
  bool isByLine() const;

private:
  void refresh() override;
  void addStepping(QHBoxLayout& header);
  QWidget* makeSide();
  void showChoice();
  void showMoment();

  LanesView* view_;
  Picker* blocks_ = new Picker("Block");
  Picker* waves_ = new Picker("Wave");
  QLabel* blockName_ = new ElidedLabel("Block name", QPalette::PlaceholderText);
  QLabel* waveName_ = new ElidedLabel("Wave name", QPalette::PlaceholderText);
  QWidget* overview_ = nullptr;
  ElidedLabel* status_ = new ElidedLabel("Moment", QPalette::PlaceholderText);
  QToolButton* instructions_;
  QList<QAction*> stepping_;
};

} // namespace lanescope::views
