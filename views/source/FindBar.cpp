#include "views/source/FindBar.h"

#include "core/job/Slots.h"
#include "views/common/CodeView.h"
#include "views/common/Pane.h"
#include "views/common/Text.h"

#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace lanescope::views {

FindBar::FindBar(CodeView& code) : code_(code), field_(new QLineEdit), result_(new QLabel) {
  field_->setObjectName(code.objectName() + " search");
  field_->setAccessibleName("Text or line to find");
  result_->setObjectName(code.objectName() + " matches");
  result_->setForegroundRole(QPalette::PlaceholderText);
  QToolButton* closer = makeButton("Stop finding", "Stop finding (Escape)", "close");
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(8, 3, 5, 3);
  row->addWidget(field_, 1);
  row->addWidget(result_);
  row->addWidget(closer);
  field_->installEventFilter(this);
  code.installEventFilter(this);
  job::listen(field_, &QLineEdit::textEdited, this, [this] { seek(0); });
  job::listen(closer, &QToolButton::clicked, this, &FindBar::leave);
  hide();
}

void FindBar::begin(Aim aim) {
  if (std::exchange(aim_, aim) != aim || aim == Aim::Line)
    field_->clear();
  if (const QString selected = code_.textCursor().selectedText();
      aim == Aim::Text && !selected.isEmpty() && !selected.contains(QChar::ParagraphSeparator))
    field_->setText(selected);
  field_->setPlaceholderText(
      aim == Aim::Text ? "Find" : QString("Line, from 1 to %1").arg(code_.blockCount()));
  result_->clear();
  show();
  field_->setFocus();
  field_->selectAll();
}

void FindBar::leave() {
  code_.setFocus();
  hide();
}

void FindBar::seek(int direction) {
  const QString wanted = field_->text();
  if (aim_ == Aim::Line) {
    if (wanted.toInt() > 0)
      code_.goToLine(wanted.toInt());
    return direction == 0 ? void() : leave();
  }
  QTextCursor from = code_.textCursor();
  if (direction == 0)
    from.setPosition(from.selectionStart());
  const auto way = direction < 0 ? QTextDocument::FindBackward : QTextDocument::FindFlags();
  QTextCursor found = code_.document()->find(wanted, from, way);
  if (found.isNull())
    found = code_.document()->find(wanted,
                                   direction < 0 ? code_.document()->characterCount() - 1 : 0, way);
  code_.setTextCursor(found.isNull() ? from : found);
  const QString all = code_.text();
  result_->setText(
      wanted.isEmpty() ? QString()
      : found.isNull()
          ? "No match"
          : QString("%1 of %2")
                .arg(QStringView(all).left(found.selectionEnd()).count(wanted, Qt::CaseInsensitive))
                .arg(all.count(wanted, Qt::CaseInsensitive)));
}

bool FindBar::eventFilter(QObject* watched, QEvent* event) {
  if (isHidden() ||
      (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride))
    return false;
  const auto& key = static_cast<const QKeyEvent&>(*event);
  const bool seeks =
      key.key() == Qt::Key_F3 ||
      (watched == field_ && (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter));
  if (!seeks && key.key() != Qt::Key_Escape)
    return false;
  event->accept();
  if (event->type() == QEvent::KeyPress)
    seeks ? seek(key.modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1) : leave();
  return true;
}

} // namespace lanescope::views
