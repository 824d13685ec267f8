#include "views/levels/LevelsPane.h"

#include "core/explain/Naming.h"
#include "views/ir/IrDelegate.h"
#include "views/shared/ElidedLabel.h"
#include "views/shared/Text.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QSplitter>
#include <QTableView>

namespace lanescope::views {

using namespace trace;

class LevelsPane::Level : public QWidget {
public:
  Level(Language language, const QString& name)
      : language(language), view(new QTableView), name_(name),
        title_(new ElidedLabel(name + " title", QPalette::PlaceholderText)),
        model_(new IrModel(this)), delegate_(new IrDelegate(*model_, this)) {
    view->setObjectName(name + " level");
    view->setAccessibleName(name);
    view->setModel(model_);
    delegate_->equip(*view);
    view->setSelectionMode(QAbstractItemView::SingleSelection);
    view->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    view->setAutoScroll(false);
    view->horizontalHeader()->hide();
    view->horizontalHeader()->setStretchLastSection(true);
    placeholder_ = addPlaceholder(view, {});
    title_->setContentsMargins(8, 4, 4, 4);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(title_);
    column->addWidget(view, 1);
  }

  /// A level shows the cursor's step if that is in its language. Otherwise MLIR is shown as it was
  /// written, and the others as they end.
  void load(const Cursor& cursor, bool afresh) {
    const Trace& trace = cursor.trace();
    const Version* version = trace.versionAt(cursor.function(), cursor.step());
    const explain::Snapshot wanted = version && version->language == language ? cursor.snapshot()
                                     : language == Language::Mlir
                                         ? explain::firstIn(trace, cursor.function(), language)
                                         : explain::lastIn(trace, cursor.function(), language);
    placeholder_->setText(cursor.function().valid() ? cursor.nameOf(cursor.function()) +
                                                          " has no " + name_ + " in this run"
                                                    : "Select a function");
    if (std::exchange(shown, wanted) == wanted && !afresh)
      return;
    const int scrolled = view->verticalScrollBar()->value();
    model_->loadAlone(trace, shown);
    for (int column = 0; column < model_->columnCount(); ++column) {
      const int field = IrModel::fieldOf(column);
      view->setColumnHidden(column,
                            IrModel::sideOf(column) == Side::Before ||
                                (field != IrModel::Text &&
                                 (field != IrModel::Divergence || !model_->hasFacts(Side::After))));
      view->setColumnWidth(column, delegate_->widthOf(field));
    }
    view->verticalScrollBar()->setValue(scrolled);
    title_->setText(
        !shown.valid() ? name_
        : trace.isInput(shown.step)
            ? name_ + ", the input"
            : name_ + " after " +
                  qt(explain::Naming(trace, shown.step, shown.step).step(shown.step).text));
  }

  InstructionId instructionAt(const QModelIndex& index) const {
    return index.isValid() ? model_->eitherLine(index.row()).instruction : InstructionId();
  }

  void mark(const Trace& trace, InstructionId instruction, StepIndex step) {
    delegate_->evidence.clear();
    const auto positions = explain::relativesOf(trace, instruction, step, shown);
    const auto ids = positions.empty()
                         ? std::vector<InstructionId>()
                         : trace.identities(*trace.stateAt(shown.function, shown.step));
    for (const std::uint32_t position : positions)
      delegate_->evidence.insert({ids[position]});
    const int row = model_->findRow(
        [&](const diff::Line& line) { return delegate_->evidence.contains({line.instruction}); });
    if (instructionAt(view->currentIndex()) != instruction)
      view->selectionModel()->clear();
    QScrollBar& bar = *view->verticalScrollBar();
    if (row >= 0 && (row < bar.value() || row >= bar.value() + bar.pageStep()))
      bar.setValue(row - bar.pageStep() / 3);
    view->viewport()->update();
  }

  const Language language;
  QTableView* const view;
  explain::Snapshot shown;

private:
  QString name_;
  ElidedLabel* title_;
  QLabel* placeholder_ = nullptr;
  IrModel* model_;
  IrDelegate* delegate_;
};

LevelsPane::LevelsPane(Cursor& cursor)
    : Pane(cursor, "Levels"),
      levels_{new Level(Language::Mlir, "MLIR"), new Level(Language::Llvm, "LLVM IR"),
              new Level(Language::Asm, "Assembly")} {
  auto* columns = new QSplitter;
  columns->setHandleWidth(1);
  for (Level* level : levels_) {
    columns->addWidget(level);
    // Not the current row, which a view sets by itself when it gets the focus.
    connect(level->view->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this, level](const QItemSelection& rows) {
              if (!rows.isEmpty())
                pick(*level, level->instructionAt(rows.first().topLeft()));
            });
    connect(level->view, &QTableView::activated, this, [this, level](const QModelIndex& row) {
      cursor_.follow({level->shown.step, level->shown.function, {level->instructionAt(row)}});
    });
    level->view->setToolTip("Double-click or Enter goes to this step");
  }
  columns->setSizes({3400, 3900, 2700});
  addBody(columns);
  setFocusProxy(levels_[0]->view);

  disconnect(&cursor, &Cursor::replaced, this, nullptr);
  connect(&cursor, &Cursor::replaced, this, [this] {
    outdated_ = true;
    invalidate();
  });
  connect(&cursor, &Cursor::selected, this, [this] { picking_ ? void() : invalidate(); });
}

void LevelsPane::refresh() {
  for (Level* level : levels_)
    level->load(cursor_, outdated_);
  outdated_ = false;
  mark(cursor_.value().instruction, cursor_.step());
}

void LevelsPane::mark(InstructionId instruction, StepIndex step) {
  for (Level* level : levels_)
    level->mark(cursor_.trace(), instruction, step);
}

void LevelsPane::pick(const Level& level, InstructionId instruction) {
  const QScopedValueRollback picking(picking_, true);
  const Trace& trace = cursor_.trace();
  mark(instruction, level.shown.step);
  const auto here = explain::relativesOf(trace, instruction, level.shown.step, cursor_.snapshot());
  cursor_.selectValue(here.empty() ? explain::ValueRef()
                                   : explain::Naming(trace, cursor_.step(), cursor_.step())
                                         .valueAt(cursor_.function(), here.back()));
}

} // namespace lanescope::views
