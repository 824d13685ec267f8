#include "views/levels/LevelsPane.h"

#include "core/explain/Naming.h"
#include "core/job/Slots.h"
#include "views/listing/LevelView.h"

#include <QScopedValueRollback>
#include <QSplitter>
#include <QTableView>

namespace lanescope::views {

using namespace trace;

LevelsPane::LevelsPane(Cursor& cursor)
    : Pane(cursor, "Levels"), levels_{new LevelView(cursor, Language::Mlir, "MLIR"),
                                      new LevelView(cursor, Language::Llvm, "LLVM IR"),
                                      new LevelView(cursor, Language::Mir, "Machine IR"),
                                      new LevelView(cursor, Language::Asm, "Assembly")} {
  auto* columns = new QSplitter;
  columns->setHandleWidth(1);
  for (LevelView* level : levels_) {
    columns->addWidget(level);
    job::listen(level, &LevelView::picked, this,
                [this, level](InstructionId instruction) { pick(*level, instruction); });
    level->table()->setToolTip("Double-click or Enter goes to this step");
  }
  columns->setSizes({3400, 3900, 3600, 2700});
  addBody(columns);
  disconnect(&cursor, &Cursor::replaced, this, nullptr);
  job::listen(&cursor, &Cursor::replaced, this, [this] {
    outdated_ = true;
    setFocusProxy(levels_[cursor_.isMlir() ? 0 : 1]->table());
    invalidate();
  });
  job::listen(&cursor, &Cursor::selected, this, [this] { picking_ ? void() : invalidate(); });
  followAssembly();
}

void LevelsPane::refresh() {
  // There is room for three. MLIR gives way to machine IR while the cursor is in that.
  const bool inMachineCode =
      cursor_.hasStep() && cursor_.trace().step(cursor_.step()).language == Language::Mir;
  levels_[0]->setVisible(cursor_.isMlir() && !inMachineCode);
  levels_[2]->setVisible(levels_[0]->isHidden());
  for (LevelView* level : levels_)
    level->load(outdated_);
  outdated_ = false;
  mark(cursor_.value().instruction, cursor_.step());
}

void LevelsPane::mark(InstructionId instruction, StepIndex step) {
  for (LevelView* level : levels_)
    level->mark(instruction, step);
}

void LevelsPane::pick(const LevelView& level, InstructionId instruction) {
  const QScopedValueRollback picking(picking_, true);
  const Trace& trace = cursor_.trace();
  mark(instruction, level.shown().step);
  const auto here =
      explain::relativesOf(trace, instruction, level.shown().step, cursor_.snapshot());
  cursor_.selectValue(here.empty() ? explain::ValueRef()
                                   : explain::Naming(trace, cursor_.step(), cursor_.step())
                                         .valueAt(cursor_.function(), here.back()));
}

} // namespace lanescope::views
