#include "views/listing/IrView.h"

#include "core/job/Slots.h"
#include "core/text/Names.h"
#include "views/common/Glossary.h"
#include "views/common/Text.h"
#include "views/listing/Bookmark.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMouseEvent>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QToolTip>

namespace lanescope::views {

using diff::Line;

IrView::IrView(Cursor& cursor, const QString& name)
    : cursor_(cursor), model_(new IrModel(this)), delegate_(new IrDelegate(*model_, this)),
      textScroll_(new QScrollBar(Qt::Horizontal, this)) {
  setObjectName(name);
  setAccessibleName("IR before and after");
  setModel(model_);
  delegate_->equip(*this);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  textScroll_->setSingleStep(delegate_->widthOf(0));
  job::listen(textScroll_, &QScrollBar::valueChanged, this, [this](int value) {
    delegate_->scroll = value;
    viewport()->update();
  });
  job::listen(&cursor, &Cursor::lit, this,
              [this] { restyle(delegate_->evidence, cursor_.evidence().values); });
  job::listen(&cursor, &Cursor::overviewRequested, this, [this] {
    int row = cursor_.value().valid()
                  ? rowOfValue()
                  : model_->findRow([](const Line& line) { return line.instruction.valid(); });
    for (int each = model_->rowCount() - 1; each >= 0 && !cursor_.value().valid(); --each)
      row = model_->differs(each) && model_->eitherLine(each).instruction.valid() ? each : row;
    verticalScrollBar()->setValue(
        row - (cursor_.value().valid() ? verticalScrollBar()->pageStep() / 2 : 2));
  });
  const auto markSiblings = [this] {
    const explain::SourceMap& source = cursor_.computed().sourceMap();
    const auto ids =
        source.instructionsOf(source.lineOf(cursor_.value().instruction), cursor_.snapshot());
    restyle(delegate_->siblings, {ids.begin(), ids.end()});
  };
  job::listen(&cursor, &Cursor::selected, this, markSiblings);
  job::listen(this, &IrView::loaded, this, markSiblings);
  const auto observe = [this] {
    model_->observe(cursor_);
    arrangeColumns();
    viewport()->update();
  };
  job::listen(&cursor.runs(), &Runs::profiled, this, observe);
  job::listen(&cursor, &Cursor::recoloured, this, observe);
  job::listen(&cursor.remarks(), &Remarks::changed, this, [this] {
    if (isVisible() && !cursor_.remarks().index()->all.empty()) {
      showRemarks();
      arrangeColumns();
      viewport()->update();
    }
  });
  addActions();
}

void IrView::addActions() {
  setContextMenuPolicy(Qt::ActionsContextMenu);
  const auto add = [this](const QString& text, const QList<QKeySequence>& keys, auto act) {
    QAction* action = addAction(text, this, act);
    action->setShortcuts(keys);
    action->setShortcutContext(Qt::WidgetShortcut);
  };
  add("Copy lines", {QKeySequence::Copy}, [this] { copy(false); });
  add("Copy all", {{"Ctrl+Shift+C"}}, [this] { copy(true); });
  add("Mark next name", {{"Space"}}, [this] { markNextName(); });
  add("Go to definition", {{"Return"}, {"F12"}}, [this] { goToDefinition(); });
  add("Next difference", {{"N"}}, [this] { goToChange(+1); });
  add("Previous difference", {{"P"}}, [this] { goToChange(-1); });
}

void IrView::load() {
  job_->cancel();
  IrModel other;
  showsOther_ = loadOther && loadOther(other);
  if (showsOther_)
    return present(other);
  const bool slow = cursor_.computed().functionIsLarge();
  cursor_.read(
      *job_, slow,
      [at = cursor_.snapshot(),
       known = slow ? nullptr : &cursor_.computed().derivedFacts()](const trace::Trace& trace) {
        auto model = std::make_shared<IrModel>();
        model->moveToThread(nullptr);
        std::optional<explain::DerivedFacts> own;
        model->load(trace, at, known ? known : &own.emplace(trace, at.step));
        return model;
      },
      [this](std::shared_ptr<IrModel> model) {
        present(*model);
        job::discard(std::move(model));
      });
}

void IrView::present(IrModel& fresh) {
  const QScopedValueRollback loading(loading_, true);
  const QString name = cursor_.function().valid() ? cursor_.nameOf(cursor_.function()) : QString();
  const bool same = std::exchange(loaded_, name) == name && model_->rowCount() > 0;

  const int top = verticalScrollBar()->value();
  const Bookmark bookmark =
      same ? Bookmark(*model_, top, verticalScrollBar()->pageStep() + 1,
                      selectionModel()->hasSelection() ? currentIndex().row() : -1)
           : Bookmark();

  model_->exchangeWith(fresh);
  showRemarks();
  model_->observe(cursor_);
  delegate_->evidence = cursor_.evidence().values;
  copied_ = Side::After;
  arrangeColumns();
  updateGeometries();
  const Bookmark::Place place = bookmark.findIn(*model_);
  const int selected = cursor_.value().valid() ? rowOfValue() : place.selected;
  if (selected >= 0)
    setCurrentIndex(model_->index(selected, IrModel::column(Side::After, IrModel::textField())));
  if (!same || selected < 0)
    mark({});

  int newTop = place.top.value_or(same ? top : 0);
  if (top == 0 && currentIndex().row() < verticalScrollBar()->pageStep())
    newTop = 0; // What a step adds above the first line must not land out of sight.
  const trace::Language language =
      cursor_.hasStep() ? cursor_.trace().step(cursor_.step()).language : language_;
  if (std::exchange(language_, language) != language && selected >= 0)
    newTop = selected - verticalScrollBar()->pageStep() / 3;
  // A function that the cursor came to by itself opens at its first difference. So does a step,
  // unless one is in sight or the user is following a line.
  const int page = verticalScrollBar()->pageStep();
  const bool stepped = std::exchange(step_, cursor_.step()) != cursor_.step();
  const bool seeks =
      same ? stepped && selected < 0 && !model_->firstDifference(std::max(newTop, 0), newTop + page)
           : !cursor_.pinned();
  if (const auto first = seeks ? model_->firstDifference(0, model_->rowCount()) : std::nullopt)
    newTop = *first < page - 2 ? 0 : *first - 3;
  verticalScrollBar()->setValue(newTop);
  if (!same)
    textScroll_->setValue(0);
  Q_EMIT loaded();
}

void IrView::showRemarks() {
  constexpr std::size_t mostShown = 50;
  std::map<trace::InstructionId, QString> texts;
  std::size_t placed = 0;
  for (const explain::Remark& remark : std::ranges::equal_range(
           cursor_.remarks().index()->all, cursor_.step(), {}, &explain::Remark::step))
    if (remark.symbol == cursor_.function() && remark.instruction.valid() &&
        remark.name != "HiddenConvergence" && !showsOther_ && placed++ < mostShown)
      texts.emplace(explain::placeOf(cursor_.trace(), remark).value.instruction,
                    oneLine(explain::plainTextOf(cursor_.trace(), remark)));
  texts.erase(trace::InstructionId());
  if (!texts.empty())
    model_->annotate([&](const Line& line) {
      const auto found = texts.find(line.instruction);
      return found == texts.end() ? QString() : found->second;
    });
}

int IrView::rowOfValue() const {
  return model_->findRow([&](const Line& line) { return valueOf(line) == cursor_.value(); });
}

void IrView::showValue() {
  const QScopedValueRollback loading(loading_, true);
  const explain::ValueRef current = currentIndex().isValid()
                                        ? valueOf(model_->eitherLine(currentIndex().row()))
                                        : explain::ValueRef();
  if (current == cursor_.value())
    return;
  if (const int row = cursor_.value().valid() ? rowOfValue() : -1; row >= 0) {
    goToRow(row);
    mark(model_->eitherLine(row).defines);
  } else {
    selectionModel()->clear();
    mark({});
  }
}

void IrView::setShowsBefore(bool wanted) {
  showsBefore_ = wanted;
  arrangeColumns();
}

void IrView::arrangeColumns() {
  constexpr std::size_t shortestLine = 32;
  constexpr int factsOfTwo = 7;
  const int factWidth = delegate_->widthOf(0);
  const bool roomForTwo =
      viewport()->width() > 2 * delegate_->offsetOf(shortestLine) + factsOfTwo * factWidth;
  const bool both = ((showsBefore_ && roomForTwo) || showsOther_) && model_->anyDiffers();
  // Where room is short, the side before keeps one cost. The others' old values are in the
  // tooltips.
  constexpr std::size_t comfortableLine = 60;
  const bool cramped =
      viewport()->width() <
      2 * ((1 + static_cast<int>(trace::costKinds.size())) * factWidth +
           delegate_->offsetOf(showsOther_ ? comfortableLine / 2 : comfortableLine));
  const bool isNarrow = cursor_.runs()->profile && cramped;
  const auto hidden = [&](int column) {
    const Column* facts = IrModel::factsOf(column);
    const bool before = IrModel::sideOf(column) == Side::Before;
    return (before && !both) || !model_->shows(column) ||
           ((before ? cramped : isNarrow && !model_->isObserved(column)) && facts &&
            facts->rank() == Column::Rank::Detail);
  };
  int room = viewport()->width();
  for (int column = 0; column < model_->columnCount(); ++column)
    room -= hidden(column) || !IrModel::factsOf(column)
                ? 0
                : delegate_->widthOf(IrModel::fieldOf(column));
  const int textWidth = std::max(room / (both ? 2 : 1), 1);
  for (int column = 0; column < model_->columnCount(); ++column) {
    setColumnHidden(column, hidden(column));
    setColumnWidth(column, !IrModel::factsOf(column)
                               ? textWidth
                               : delegate_->widthOf(IrModel::fieldOf(column)));
  }
  textScroll_->setRange(0, std::max(delegate_->widthOf(IrModel::textField()) - textWidth, 0));
  textScroll_->setPageStep(textWidth);
}

void IrView::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  arrangeColumns();
}

void IrView::goToRow(int row) {
  const QModelIndex index = model_->index(row, IrModel::column(Side::After, IrModel::textField()));
  if (!viewport()->rect().contains(visualRect(index).center()))
    scrollTo(index, PositionAtCenter);
  selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect |
                                               QItemSelectionModel::Rows);
}

bool IrView::find(const QString& text, int direction) {
  delegate_->search = text;
  viewport()->update();
  const auto position = [&](const Line& line) {
    return qt(line.text).indexOf(text, 0, Qt::CaseInsensitive);
  };
  const int start = direction == 0 ? std::max(currentIndex().row(), 0) - 1 : currentIndex().row();
  const int row = model_->findRow([&](const Line& line) { return position(line) >= 0; }, start,
                                  direction < 0 ? -1 : 1);
  if (row < 0 || text.isEmpty())
    return text.isEmpty();
  goToRow(row);
  const qsizetype end = std::max<qsizetype>(position(model_->eitherLine(row)), 0) + text.size() + 2;
  textScroll_->setValue(qRound(delegate_->offsetOf(static_cast<std::size_t>(end))) -
                        textScroll_->pageStep());
  return true;
}

void IrView::goToChange(int direction) {
  const int count = model_->rowCount();
  for (int i = 1; i <= count; ++i) {
    const int row = (currentIndex().row() + direction * i + 2 * count) % count;
    if (model_->differs(row) && (row == 0 || !model_->differs(row - 1)))
      return goToRow(row);
  }
}

// Qt makes the first row current, which must not pin the function as a click would.
void IrView::focusInEvent(QFocusEvent* event) {
  const QScopedValueRollback loading(loading_, true);
  QTableView::focusInEvent(event);
}

void IrView::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
  QTableView::currentChanged(current, previous);
  if (loading_ || job_->busy() || !current.isValid())
    return;
  const Line& line = model_->eitherLine(current.row());
  mark(line.defines);
  cursor_.selectValue(valueOf(line));
  if (line.kind == Line::Kind::Attribute)
    cursor_.setColouring({.attribute = line.key.substr(diff::attributeKey("").size())});
}

void IrView::mark(const std::string& name) {
  restyle(delegate_->marked, name);
}

void IrView::markNextName() {
  if (!currentIndex().isValid())
    return;
  const Line& line = model_->eitherLine(currentIndex().row());
  std::vector<std::string> names;
  for (const text::Token& token : diff::tokensOf(line))
    if (std::string name = nameOf(token, line);
        !name.empty() && std::ranges::find(names, name) == names.end())
      names.push_back(std::move(name));
  const auto now = std::ranges::find(names, delegate_->marked);
  if (!names.empty())
    mark(now == names.end() || now + 1 == names.end() ? names.front() : now[1]);
}

std::pair<const Line*, std::optional<text::Token>> IrView::tokenAt(QPoint position) const {
  const QModelIndex index = indexAt(position);
  if (!index.isValid() || IrModel::factsOf(index.column()))
    return {};
  const Line* line = model_->line(index.row(), IrModel::sideOf(index.column()));
  const auto token = line ? delegate_->tokenAt(index, columnWidth(index.column()),
                                               position.x() - visualRect(index).left())
                          : std::nullopt;
  return {line, token};
}

std::string IrView::nameAt(QPoint position) const {
  const auto [line, token] = tokenAt(position);
  return token ? nameOf(*token, *line) : "";
}

QString IrView::meaningAt(QPoint position) const {
  const auto [line, token] = tokenAt(position);
  if (!token)
    return {};
  constexpr std::string_view space = "addrspace(";
  const std::string_view all = line->text;
  if (const std::size_t at = all.rfind(space, token->start);
      at != std::string_view::npos && token->start <= all.find(')', at))
    return explainAddressSpace(
        cursor_.trace().module(cursor_.module()).triple,
        all.substr(at + space.size(), all.find(')', at) - at - space.size()));
  if (const QString help = explainInstruction(all, line->language);
      !help.isEmpty() && token->kind == text::Token::Kind::Opcode)
    return help;
  if (line->kind == Line::Kind::Attribute)
    return explainTerm(line->key.substr(diff::attributeKey("").size()));
  return token->in(all).starts_with('%') ? QString()
                                         : explainTerm(text::unquoteName(token->in(all)));
}

void IrView::goToDefinition() {
  const std::string name = delegate_->marked;
  const auto defines = [&](const Line& line) { return diff::defines(line, name); };
  if (name.starts_with('@') && model_->findRow(defines) < 0) {
    // Not valid for a variable, and so the globals, where it is defined.
    const text::Names names(cursor_.trace(), cursor_.step());
    const text::Names namesBefore(cursor_.trace(), trace::stepBefore(cursor_.step()));
    const trace::SymbolId function = names.findFunction(text::unquoteName(name));
    cursor_.select(function.valid() ? function : namesBefore.findFunction(text::unquoteName(name)));
  }
  if (const int row = name.empty() ? -1 : model_->findRow(defines, currentIndex().row() + 1, -1);
      row >= 0)
    goToRow(row);
}

QString IrView::explain(const std::string& name) const {
  if (name.empty())
    return {};
  const trace::Trace& trace = cursor_.trace();
  bool numbered = false;
  const unsigned number = qt(name).mid(1).toUInt(&numbered);
  if (name.starts_with('!') && numbered) {
    const auto* node =
        trace.definitionAt({trace::DefinitionRef::Kind::Metadata, number}, cursor_.step());
    return node ? qt(name + " = " + diff::resolve(trace, cursor_.step(), node->text)) : QString();
  }
  if (name.starts_with('@')) {
    const auto* function = cursor_.computed().graph().find(
        text::Names(trace, cursor_.step()).findFunction(text::unquoteName(name)));
    return function ? cursor_.nameOf(function->symbol) + '\n' +
                          qt(trace.attributes(function->version->attributes).text)
                    : QString();
  }
  const int row = model_->findRow([&](const Line& line) { return diff::defines(line, name); });
  return row < 0 ? QString() : qt(model_->eitherLine(row).text).trimmed();
}

void IrView::copy(bool everything) const {
  const Side side = copied_;
  QString text;
  for (int row = 0; row < model_->rowCount(); ++row)
    if (const Line* line = model_->line(row, side);
        line && line->key != "more" &&
        (everything || selectionModel()->rowIntersectsSelection(row)))
      text += qt(line->text) + '\n';
  QGuiApplication::clipboard()->setText(text);
}

void IrView::mousePressEvent(QMouseEvent* event) {
  QTableView::mousePressEvent(event);
  if (const QModelIndex index = indexAt(event->pos()); index.isValid())
    copied_ = IrModel::sideOf(index.column());
  if (const std::string name = nameAt(event->pos()); !name.empty())
    mark(name);
}

void IrView::mouseDoubleClickEvent(QMouseEvent* event) {
  mark(nameAt(event->pos()));
  goToDefinition();
}

void IrView::wheelEvent(QWheelEvent* event) {
  const QPoint turn = event->angleDelta();
  if (std::abs(turn.x()) > std::abs(turn.y()) || event->modifiers().testFlag(Qt::ShiftModifier))
    textScroll_->setValue(textScroll_->value() - (turn.x() + turn.y()) / 2);
  else
    QTableView::wheelEvent(event);
}

void IrView::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (key == Qt::Key_Left || key == Qt::Key_Right)
    textScroll_->triggerAction(key == Qt::Key_Left ? QScrollBar::SliderSingleStepSub
                                                   : QScrollBar::SliderSingleStepAdd);
  else if ((key == Qt::Key_Home || key == Qt::Key_End) && model_->rowCount() > 0)
    goToRow(key == Qt::Key_Home ? 0 : model_->rowCount() - 1);
  else
    QTableView::keyPressEvent(event);
}

bool IrView::viewportEvent(QEvent* event) {
  if (event->type() == QEvent::ToolTip) {
    const auto* help = static_cast<QHelpEvent*>(event);
    QString text = joinLines({meaningAt(help->pos()), explain(nameAt(help->pos()))});
    const QModelIndex index = indexAt(help->pos());
    if (const QString line = index.data().toString();
        text.isEmpty() &&
        delegate_->offsetOf(static_cast<std::size_t>(line.size())) > columnWidth(index.column()) &&
        !IrModel::factsOf(index.column()))
      text = line.trimmed(); // The line does not fit.
    if (!text.isEmpty()) {
      QToolTip::showText(help->globalPos(), asToolTip(text), this);
      return true;
    }
  }
  return QTableView::viewportEvent(event);
}

} // namespace lanescope::views
