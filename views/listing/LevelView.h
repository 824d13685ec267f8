// The selected function in one language, whatever step the cursor is at, with what an instruction
// came from or became there marked.
#pragma once

#include "views/common/Cursor.h"

#include <QWidget>

class QLabel;
class QTableView;

namespace lanescope::views {

class ElidedLabel;
class IrDelegate;
class IrModel;

class LevelView : public QWidget {
  Q_OBJECT

public:
  /// A wide one has all the columns, and the lines of source beside its own.
  LevelView(Cursor& cursor, trace::Language language, const QString& name, bool wide = false);

  /// It shows the cursor's step if that is in its language. Otherwise MLIR and machine IR are shown
  /// as they start, and the others as they end.
  void load(bool afresh);
  /// Marks the relatives of an instruction that is seen at a step, and the rest of its source line.
  void mark(trace::InstructionId instruction, trace::StepIndex step);

  trace::Language language() const { return language_; }
  explain::Snapshot shown() const { return shown_; }
  QTableView* table() const { return table_; }
  /// The one that is selected or else the first that is marked; or null.
  const diff::Line* lineInFocus() const;

Q_SIGNALS:
  void picked(trace::InstructionId instruction);

private:
  trace::InstructionId instructionAt(const QModelIndex& index) const;
  void quoteSource();
  int firstMarkedRow() const;

  Cursor& cursor_;
  trace::Language language_;
  QString name_;
  bool wide_;
  explain::Snapshot shown_;
  QTableView* table_;
  ElidedLabel* title_;
  IrModel* model_;
  IrDelegate* delegate_;
  QLabel* placeholder_ = nullptr;
};

} // namespace lanescope::views
