#include "views/messages/NotesPanes.h"

#include "core/job/Slots.h"
#include "core/text/Names.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

namespace lanescope::views {

using namespace trace;

RemarksPane::RemarksPane(Cursor& cursor) : Pane(cursor, "Remarks"), list_(new QTreeWidget) {
  enum Column : std::uint8_t { Kind, Function };
  styleAsList(list_, "Remark list");
  list_->setHeaderLabels({"Kind", "Function", "Remark"});
  list_->setColumnWidth(Kind, fontMetrics().horizontalAdvance("analysis") + 20);
  list_->setColumnWidth(Function, fontMetrics().averageCharWidth() * 24);
  addPlaceholder(list_, "This step made no optimisation remarks");
  addBody(list_);
  job::listen(list_, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* row) {
    if (const QVariant function = row->data(Function, Qt::UserRole); function.isValid())
      cursor_.select(SymbolId(function.toUInt()));
  });
  for (const auto signal : {&Cursor::replaced, &Cursor::moved})
    job::listen(&cursor, signal, this, [this] {
      const std::uint32_t count = cursor_.trace().noteCount(cursor_.step()).remarks;
      setWindowTitle(count == 0 ? "Remarks" : QString("Remarks (%1)").arg(count));
    });
}

void RemarksPane::refresh() {
  list_->clear();
  const Theme& theme = Theme::current();
  const std::array kinds{std::pair("passed", theme.added), std::pair("missed", theme.removed),
                         std::pair("analysis", theme.dim)};
  std::map<std::string, SymbolId> functions;
  for (const Note& note : cursor_.trace().notes(cursor_.step())) {
    if (note.kind == NoteKind::Output || note.kind == NoteKind::State)
      continue;
    const auto [function, fresh] = functions.try_emplace(note.function);
    if (fresh)
      function->second =
          text::Names(cursor_.trace(), stepBefore(cursor_.step())).findFunction(note.function);
    const bool known = function->second.valid();
    const QString message =
        oneLine(note.location.empty() ? note.text : note.location + ": " + note.text);
    const auto& [kind, colour] = kinds.at(static_cast<std::size_t>(note.kind));
    auto* row = new QTreeWidgetItem(
        list_, {kind, known ? cursor_.nameOf(function->second) : oneLine(note.function), message});
    row->setForeground(0, colour);
    row->setData(1, Qt::UserRole, known ? function->second.value : QVariant());
    row->setToolTip(2, asToolTip(oneLine(note.name) + '\n' + message));
  }
}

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
