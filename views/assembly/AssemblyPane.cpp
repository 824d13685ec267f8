#include "views/assembly/AssemblyPane.h"

#include "core/job/Slots.h"
#include "core/text/Assembly.h"
#include "views/common/ElidedLabel.h"
#include "views/common/Glossary.h"
#include "views/common/Text.h"
#include "views/listing/LevelView.h"

#include <QTableView>

namespace lanescope::views {

using namespace trace;

AssemblyPane::AssemblyPane(Cursor& cursor)
    : Pane(cursor, "Assembly"), listing_(new LevelView(cursor, Language::Asm, "Assembly", true)),
      help_(new ElidedLabel("Instruction help", QPalette::PlaceholderText)) {
  help_->setContentsMargins(8, 4, 4, 4);
  addBody(listing_);
  addBody(help_, 0);
  setFocusProxy(listing_->table());
  disconnect(&cursor, &Cursor::replaced, this, nullptr);
  job::listen(&cursor, &Cursor::replaced, this, [this] {
    outdated_ = true;
    invalidate();
  });
  job::listen(&cursor, &Cursor::selected, this, &AssemblyPane::invalidate);
  // Queued, since following it refreshes the listing that is speaking.
  job::listen(
      listing_, &LevelView::picked, this,
      [this](InstructionId instruction) {
        if (instruction.valid())
          cursor_.follow({listing_->shown().step, listing_->shown().function, {instruction}});
      },
      Qt::QueuedConnection);
  followAssembly();
}

void AssemblyPane::refresh() {
  listing_->load(std::exchange(outdated_, false));
  listing_->mark(cursor_.value().instruction, cursor_.step());
  const diff::Line* line = listing_->lineInFocus();
  const QString help = line ? explainInstruction(line->text, line->language) : QString();
  help_->setText(help.isEmpty() ? "Select an instruction, or a line of source"
                                : qt(text::mnemonicIn(line->text, line->language)) + ": " + help);
}

} // namespace lanescope::views
