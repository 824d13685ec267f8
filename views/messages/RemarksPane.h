// The optimisation remarks of the whole run, with filters and counts.
#pragma once

#include "core/explain/Remarks.h"
#include "views/common/Pane.h"

class QComboBox;

namespace lanescope::views {

class ElidedLabel;

class RemarksPane : public Pane {
public:
  explicit RemarksPane(Cursor& cursor);

private:
  class Model;

  void refresh() override;
  void listPasses();
  bool isInScope(const explain::Remark& remark, const QString& pass, const QString& text) const;

  Model* model_;
  QTreeView* list_;
  QLabel* placeholder_;
  /// In the order of trace::NoteKind.
  std::array<QToolButton*, 3> kinds_;
  QComboBox* passes_;
  QLineEdit* search_;
  QToolButton* function_;
  QToolButton* step_;
  /// The click that moves the cursor must not take its row away.
  bool following_ = false;
};

} // namespace lanescope::views
