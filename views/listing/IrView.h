// The table of an IrModel, with what a reader of code expects: marking a name's uses, going to its
// definition, finding and copying. It holds its place while the model is loaded again.
#pragma once

#include "core/job/Job.h"
#include "views/common/Cursor.h"
#include "views/listing/IrDelegate.h"

#include <QTableView>

namespace lanescope::views {

class IrView : public QTableView {
  Q_OBJECT
public:
  explicit IrView(Cursor& cursor, const QString& name = "Listing");

  const IrModel& irModel() const { return *model_; }
  /// Scrolls both text columns. The owner gives it a place.
  QScrollBar* textScrollBar() const { return textScroll_; }

  /// Shows the cursor's function at the cursor's step.
  void load();
  /// While set, it fills the model in place of the step's before and after, if it returns true.
  std::function<bool(IrModel&)> loadOther;
  /// Selects the line of the cursor's value, if another pane chose it.
  void showValue();
  /// The side before is shown only if it differs, and is wanted.
  void setShowsBefore(bool wanted);
  /// Marks the matches and goes to the next, if `direction` is 0 starting with the current row.
  /// Returns whether there is one.
  bool find(const QString& text, int direction);
  void goToChange(int direction);

Q_SIGNALS:
  void loaded();

protected:
  void resizeEvent(QResizeEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool viewportEvent(QEvent* event) override;
  void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
  void present(IrModel& fresh);
  /// Those of the step, each after its instruction.
  void showRemarks();
  void addActions();
  void arrangeColumns();
  /// Marks the next name on the current line, for those who do not point.
  void markNextName();
  void mark(const std::string& name);
  /// Sets a field of the delegate, and paints again only if that changes it.
  template <typename T>
  void restyle(T& field, const T& value) {
    if (std::exchange(field, value) != value)
      viewport()->update();
  }
  std::pair<const diff::Line*, std::optional<text::Token>> tokenAt(QPoint position) const;
  std::string nameAt(QPoint position) const;
  /// From the glossary.
  QString meaningAt(QPoint position) const;
  QString explain(const std::string& name) const;
  void goToDefinition();
  int rowOfValue() const;
  void goToRow(int row);
  void copy(bool everything) const;

  Cursor& cursor_;
  job::Job* job_ = new job::Job(this);
  IrModel* model_;
  IrDelegate* delegate_;
  QScrollBar* textScroll_;
  /// The name of the function on show, which unlike its id holds from one run to the next.
  QString loaded_;
  trace::Language language_ = trace::Language::Llvm;
  trace::StepIndex step_;
  /// The side that was last clicked.
  Side copied_ = Side::After;
  bool showsBefore_ = true;
  bool showsOther_ = false;
  bool loading_ = false;
};

} // namespace lanescope::views
