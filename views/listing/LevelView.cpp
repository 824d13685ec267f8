#include "views/listing/LevelView.h"

#include "core/explain/Naming.h"
#include "core/job/Slots.h"
#include "core/text/Lines.h"
#include "views/common/ElidedLabel.h"
#include "views/common/Pane.h"
#include "views/common/Text.h"
#include "views/listing/IrDelegate.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QTableView>
#include <QVBoxLayout>

namespace lanescope::views {

using namespace trace;

LevelView::LevelView(Cursor& cursor, Language language, const QString& name, bool wide)
    : cursor_(cursor), language_(language), name_(name), wide_(wide), table_(new QTableView),
      title_(new ElidedLabel(name + " title", QPalette::PlaceholderText)),
      model_(new IrModel(this)), delegate_(new IrDelegate(*model_, this)) {
  table_->setObjectName(name + (wide ? " listing" : " level"));
  table_->setAccessibleName(name);
  table_->setModel(model_);
  delegate_->equip(*table_);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  table_->setAutoScroll(false);
  table_->horizontalHeader()->setVisible(wide);
  table_->horizontalHeader()->setStretchLastSection(true);
  placeholder_ = addPlaceholder(table_, {});
  title_->setContentsMargins(8, 4, 4, 4);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(title_);
  column->addWidget(table_, 1);
  title_->setVisible(!wide);

  // Not the current row, which a view sets by itself when it gets the focus.
  job::listen(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
              [this](const QItemSelection& rows) {
                if (!rows.isEmpty())
                  Q_EMIT picked(instructionAt(rows.first().topLeft()));
              });
  job::listen(table_, &QTableView::activated, this, [this](const QModelIndex& row) {
    cursor_.follow({shown_.step, shown_.function, {instructionAt(row)}});
  });
}

void LevelView::load(bool afresh) {
  const Trace& trace = cursor_.trace();
  const SymbolId function = cursor_.function();
  const Version* version = trace.versionAt(function, cursor_.step());
  const explain::Snapshot wanted = version && version->language == language_ ? cursor_.snapshot()
                                   : language_ == Language::Mlir || language_ == Language::Mir
                                       ? explain::firstIn(trace, function, language_)
                                       : explain::lastIn(trace, function, language_);
  placeholder_->setText(function.valid()
                            ? cursor_.nameOf(function) + " has no " + name_ + " in this run"
                            : "Select a function");
  if (std::exchange(shown_, wanted) == wanted && !afresh)
    return;
  const int scrolled = table_->verticalScrollBar()->value();
  model_->loadAlone(trace, shown_);
  if (wide_)
    quoteSource();
  for (int column = 0; column < model_->columnCount(); ++column) {
    const Column* facts = IrModel::factsOf(column);
    table_->setColumnHidden(column,
                            IrModel::sideOf(column) == Side::Before || !model_->shows(column) ||
                                (facts && !wide_ && facts->rank() != Column::Rank::Everywhere));
    table_->setColumnWidth(column, delegate_->widthOf(IrModel::fieldOf(column)));
  }
  table_->verticalScrollBar()->setValue(scrolled);
  title_->setText(
      !shown_.valid() ? name_
      : trace.isInput(shown_.step)
          ? name_ + ", the input"
          : name_ + " after " +
                qt(explain::Naming(trace, shown_.step, shown_.step).step(shown_.step).text));
}

void LevelView::quoteSource() {
  constexpr qsizetype firstColumn = 52;
  const std::vector<std::string_view> source = text::splitLines(cursor_.trace().origin().inputText);
  std::size_t above = 0;
  model_->annotate([&](const diff::Line& line) {
    const auto number =
        static_cast<std::size_t>(cursor_.computed().sourceMap().lineOf(line.instruction));
    if (number == 0 || number > source.size() || std::exchange(above, number) == number)
      return QString();
    return QString(std::max<qsizetype>(firstColumn - std::ssize(line.text), 0), ' ') +
           QString::number(number) + "  " + oneLine(text::trim(source[number - 1])).left(120);
  });
}

InstructionId LevelView::instructionAt(const QModelIndex& index) const {
  return index.isValid() ? model_->eitherLine(index.row()).instruction : InstructionId();
}

int LevelView::firstMarkedRow() const {
  const int row = model_->findRow(
      [&](const diff::Line& line) { return delegate_->evidence.contains({line.instruction}); });
  return row >= 0 ? row : model_->findRow([&](const diff::Line& line) {
    return delegate_->siblings.contains(line.instruction);
  });
}

const diff::Line* LevelView::lineInFocus() const {
  const int row =
      table_->selectionModel()->hasSelection() ? table_->currentIndex().row() : firstMarkedRow();
  return row < 0 ? nullptr : &model_->eitherLine(row);
}

void LevelView::mark(InstructionId instruction, StepIndex step) {
  const Trace& trace = cursor_.trace();
  delegate_->evidence.clear();
  const auto positions = explain::relativesOf(trace, instruction, step, shown_);
  const auto ids = positions.empty()
                       ? std::vector<InstructionId>()
                       : trace.identities(*trace.stateAt(shown_.function, shown_.step));
  for (const std::uint32_t position : positions)
    delegate_->evidence.insert({ids[position]});
  const explain::SourceMap& source = cursor_.computed().sourceMap();
  const auto siblings = source.instructionsOf(source.lineOf(instruction), shown_);
  delegate_->siblings = {siblings.begin(), siblings.end()};

  const bool isPicked = table_->selectionModel()->hasSelection() &&
                        instructionAt(table_->currentIndex()) == instruction;
  if (!isPicked)
    table_->selectionModel()->clear();
  QScrollBar& bar = *table_->verticalScrollBar();
  if (const int row = isPicked ? table_->currentIndex().row() : firstMarkedRow();
      row >= 0 && (row < bar.value() || row >= bar.value() + bar.pageStep()))
    bar.setValue(row - bar.pageStep() / 3);
  table_->viewport()->update();
}

} // namespace lanescope::views
