// The timeline as a tree, with its filters.
#pragma once

#include "views/common/Document.h"
#include "views/common/Pane.h"
#include "views/steps/StepsModel.h"

namespace lanescope::views {

class StepsPane : public Pane {
public:
  StepsPane(Cursor& cursor, Document& document);

protected:
  void resizeEvent(QResizeEvent* event) override;

private:
  void refresh() override;
  void rebuild();
  void grow();
  void chooseColumns();

  void addSwitchActions(Document& document);

  StepsModel* model_;
  QTreeView* tree_;
  QToolButton* unchanged_;
  /// While the tree is made to match the cursor, and must not move it.
  bool syncing_ = false;
  bool complete_ = false;
};

} // namespace lanescope::views
