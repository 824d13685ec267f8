#include "views/runbar/PipelineBox.h"

#include "core/job/Slots.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QKeyEvent>
#include <QLineEdit>

namespace lanescope::views {

PipelineBox::PipelineBox()
    : names_(new QStringListModel(this)), completer_(new QCompleter(names_, this)) {
  setEditable(true);
  setCompleter(nullptr); // That one would replace the whole pipeline.
  completer_->setWidget(this);
  completer_->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
  completer_->setMaxVisibleItems(14);
  completer_->popup()->setObjectName("Pass names");
  job::listen(lineEdit(), &QLineEdit::textEdited, this, &PipelineBox::offerNames);
  job::listen(completer_, qOverload<const QString&>(&QCompleter::activated), this,
              &PipelineBox::complete);
}

std::pair<int, int> PipelineBox::nameAtCaret() const {
  const QString text = currentText();
  const auto separates = [&](int at) { return QStringView(u",(){} ").contains(text[at]); };
  int start = lineEdit()->cursorPosition();
  int end = start;
  while (start > 0 && !separates(start - 1))
    --start;
  while (end < text.size() && !separates(end))
    ++end;
  return {start, end};
}

void PipelineBox::offerNames() {
  const auto [start, end] = nameAtCaret();
  const QString typed = currentText().mid(start, end - start);
  QStringList matches = all_.filter(typed);
  std::ranges::sort(matches, {},
                    [&](const QString& name) { return std::pair(!name.startsWith(typed), name); });
  if (typed.isEmpty() || matches.isEmpty())
    return completer_->popup()->hide();
  names_->setStringList(matches);
  completer_->complete();
  completer_->popup()->setCurrentIndex({}); // Enter runs what is typed, until a name is chosen.
}

void PipelineBox::complete(const QString& name) {
  const auto [start, end] = nameAtCaret();
  lineEdit()->setSelection(start, end - start);
  lineEdit()->insert(name);
  completer_->popup()->hide();
}

void PipelineBox::keyPressEvent(QKeyEvent* event) {
  // The popup offers each key to this box first, and acts on those that are turned down.
  const int key = event->key();
  const bool accepts = key == Qt::Key_Return || key == Qt::Key_Enter;
  if (completer_->popup()->isVisible() &&
      (key == Qt::Key_Escape || (accepts && completer_->popup()->currentIndex().isValid())))
    return event->ignore();
  if (accepts)
    completer_->popup()->hide();
  QComboBox::keyPressEvent(event);
}

} // namespace lanescope::views
