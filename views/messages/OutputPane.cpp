#include "views/messages/OutputPane.h"

#include "core/job/Slots.h"
#include "core/text/Names.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

namespace lanescope::views {

using namespace trace;

OutputPane::OutputPane(Cursor& cursor) : Pane(cursor, "Output"), text_(new QPlainTextEdit) {
  text_->setObjectName("Pass output");
  text_->setAccessibleName("Pass output");
  text_->setReadOnly(true);
  text_->setFrameShape(QFrame::NoFrame);
  text_->setLineWrapMode(QPlainTextEdit::NoWrap);
  text_->setFont(codeFont());
  text_->setPlaceholderText("This step printed nothing. Passes such as print<uniformity> do.");
  addBody(text_);
  for (const auto signal : {&Cursor::replaced, &Cursor::moved})
    job::listen(&cursor, signal, this, [this] {
      setWindowTitle(cursor_.trace().noteCount(cursor_.step()).output ? "Output ●" : "Output");
    });
}

void OutputPane::refresh() {
  QString printed;
  for (const Note& note : cursor_.trace().notes(cursor_.step()))
    if (note.kind == NoteKind::Output)
      printed += qt(note.text);
  text_->setPlainText(printed);
}

} // namespace lanescope::views
