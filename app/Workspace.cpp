#include "app/Workspace.h"

#include "core/job/Slots.h"
#include "core/runner/Locate.h"
#include "views/assembly/AssemblyPane.h"
#include "views/attributes/AttributesPane.h"
#include "views/dialects/DialectsPane.h"
#include "views/functions/FunctionsPane.h"
#include "views/lanes/MemoryPane.h"
#include "views/lanes/PairPane.h"
#include "views/lanes/ValuesPane.h"
#include "views/levels/LevelsPane.h"
#include "views/messages/OutputPane.h"
#include "views/messages/RemarksPane.h"
#include "views/registers/RegistersPane.h"
#include "views/steps/StepsPane.h"
#include "views/why/WhyPane.h"

#include <numeric>
#include <span>

namespace lanescope::app {

using namespace views;

namespace {

constexpr auto placesKey = "layout/docks";
constexpr auto closedKey = "layout/closed";
constexpr auto besideKey = "layout/beside";

} // namespace

Workspace::Workspace(Cursor& cursor, Document& document, Inspection& inspection,
                     Preferences& preferences)
    : cursor_(cursor), graph_(new CallGraphPane(cursor, document, preferences)),
      cfg_(new CfgPane(cursor)), launch_(new LaunchPane(cursor)), ir_(new IrPane(cursor)),
      source_(new SourcePane(cursor, document)), kernel_(new KernelPane(cursor, document)),
      lesson_(new LessonPane(cursor)), diagnostics_(new DiagnosticsPane(cursor)),
      tests_(new TestsPane(cursor)), failures_(new FailuresPane(cursor, inspection)),
      checks_(new ChecksPane(cursor, document, inspection)), compare_(new ComparePane(cursor)),
      run_(new RunPane(cursor)), lanes_(new LanesPane(cursor)),
      steps_(new StepsPane(cursor, document)), why_(new WhyPane(cursor)) {
  const auto keyed = [this](Pane* pane, const char* key) {
    add(*pane);
    // Qt drops a pane beside another at its least width, where nothing can be read.
    job::listen(
        dockOf(*pane), &QDockWidget::topLevelChanged, this,
        [this, dock = dockOf(*pane)](bool floating) {
          if (const int least = standardShares().side; !floating && dock->width() < least / 2)
            resizeDocks({dock}, {least}, Qt::Horizontal);
        },
        Qt::QueuedConnection);
    return paneKeys_.emplace_back(pane, QString("Ctrl+") + key).first;
  };
  Pane* const assembly = new AssemblyPane(cursor);
  Pane* const levels = new LevelsPane(cursor);
  keyed(lesson_, "Shift+G");
  keyed(steps_, "1");
  keyed(why_, "2");
  keyed(kernel_, "6");
  graphs_ = {keyed(graph_, "3"),
             keyed(cfg_, "4"),
             keyed(new RegistersPane(cursor), "Shift+U"),
             keyed(launch_, "Shift+L"),
             keyed(new DialectsPane(cursor), "Shift+D"),
             keyed(failures_, "Shift+X"),
             keyed(tests_, "Shift+T"),
             keyed(lanes_, "Shift+N")};
  listings_ = {keyed(ir_, "5"),
               keyed(assembly, "Shift+M"),
               keyed(levels, "Shift+E"),
               keyed(source_, "6"),
               keyed(checks_, "0"),
               keyed(compare_, "Shift+R"),
               keyed(new RemarksPane(cursor), "7"),
               keyed(new OutputPane(cursor), "8"),
               keyed(diagnostics_, "9")};
  tables_ = {keyed(new FunctionsPane(cursor), "Shift+F"),
             keyed(new AttributesPane(cursor), "Shift+A")};
  keyed(run_, "Shift+I");
  details_ = {keyed(new ValuesPane(cursor), "Shift+B"), keyed(new MemoryPane(cursor), "Shift+Y"),
              keyed(new PairPane(cursor), "Shift+W")};
  resetLayout();

  job::listen(&cursor, &Cursor::replaced, this, [this] { updateDocks(); });
  job::listen(lesson_, &Pane::appliesChanged, this, &Workspace::followLesson);
  job::listen(&cursor.runs(), &Runs::listed, this, &Workspace::followRuns);
  job::listen(&cursor, &Cursor::diagnosticRequested, this, &Workspace::showDiagnostic);
  job::listen(&cursor, &Cursor::listingRequested, this, [=, this] {
    if (!assembly->isVisible() && !levels->isVisible())
      reveal(*ir_);
  });
  job::listen(&cursor, &Cursor::explanationRequested, this, [this] {
    if (!why_->isVisible())
      reveal(*why_);
  });
  job::listen(tests_, &TestsPane::testChosen, this, [this] { awaitsChecks_ = true; });
  job::listen(&inspection, &Inspection::reported, this, [this] {
    if (checks_->applies() && std::exchange(awaitsChecks_, false) && tests_->isVisible())
      reveal(*checks_);
  });
  // It says nothing of a function, so picking one goes back to the IR.
  job::listen(&cursor, &Cursor::selected, this, [this] {
    if (cursor_.pinned() && diagnostics_->isVisible())
      reveal(*ir_);
  });
}

ActionGroups Workspace::paneActions() const {
  const auto of = [](const Pane* pane) { return pane->focusProxy()->actions() + pane->actions(); };
  return {{"In the IR", of(ir_)}, {"In Steps", of(steps_)}};
}

void Workspace::followLesson() {
  if (lesson_->applies() && !beforeLesson_) {
    beforeLesson_ = {undivided_ ? State() : state(), shares_.beside};
    reopenAll();
  } else if (!lesson_->applies() && beforeLesson_) {
    const auto [own, beside] = *beforeLesson_;
    beforeLesson_.reset();
    shares_.beside = beside;
    if (!setState(own))
      resetLayout();
  }
  setPresenting(presenting_);
}

void Workspace::followRuns() {
  Pane& pair = *details_.back();
  const bool startsPair =
      pair.applies() && dockOf(pair)->isHidden() && !isClosed(pair) && lanes_->isVisible();
  if (run_->applies() && !beforeLanes_) {
    beforeLanes_ = undivided_ ? State() : state();
    arrangeForLanes();
  } else if (!run_->applies() && beforeLanes_) {
    const State own = *beforeLanes_;
    beforeLanes_.reset();
    if (!setState(own))
      resetLayout();
  }
  updateDocks();
  if (startsPair)
    reveal(pair);
}

void Workspace::showFirstDiagnostic() {
  const auto diagnostics = runner::locatedDiagnostics(cursor_.trace());
  showDiagnostic(diagnostics.empty() ? trace::Diagnostic() : diagnostics.front());
}

void Workspace::showChecks() {
  if (failures_->applies())
    reveal(*failures_);
  reveal(*checks_);
}

void Workspace::showDiagnostic(const trace::Diagnostic& diagnostic) {
  if (diagnostic.function.valid()) {
    reveal(*ir_);
    cursor_.follow({diagnostic.step, diagnostic.function, {diagnostic.instruction}});
    if (launch_->hasLaunch(diagnostic.instruction))
      reveal(*launch_);
  } else if (diagnostic.place.line > 0) {
    reveal(source());
    source().showPlace(diagnostic.place);
  } else {
    reveal(*diagnostics_);
  }
}

void Workspace::setPresenting(bool presenting) {
  if (std::exchange(presenting_, presenting) != presenting)
    resizeDocks({dockOf(*steps_)}, {qRound(dockOf(*steps_)->width() * (presenting ? 1.25 : 0.8))},
                Qt::Horizontal);
  for (const Pane* pane : tables_)
    putAside(*pane, lesson_->applies() || presenting);
  updateDocks();
  for (Pane* pane : Group{graph_, cfg_, kernel_, steps_})
    pane->setShowsControls(!presenting);
}

Shares Workspace::standardShares() const {
  return {.side = fontMetrics().horizontalAdvance('0') * 46};
}

void Workspace::split(const Pane* first, const Pane* second, bool across) {
  splitDockWidget(dockOf(*first), dockOf(*second), across ? Qt::Horizontal : Qt::Vertical);
}

void Workspace::stack(const Pane* first, const Group& others) {
  for (const Pane* pane : others)
    if (pane != first)
      tabifyDockWidget(dockOf(*first), dockOf(*pane));
}

void Workspace::arrange(const Shares& shares) {
  shares_ = shares;
  rearrange([this] {
    // Qt splits only a dock that has no tabs yet.
    addDockWidget(Qt::LeftDockWidgetArea, dockOf(*lesson_));
    split(lesson_, kernel_, true);
    split(lesson_, steps_, false);
    split(steps_, why_, false);
    split(why_, tables_.front(), false);
    split(kernel_, ir_, shares_.beside);
    split(kernel_, graph_, !shares_.beside);
    for (const Group* group : {&graphs_, &listings_, &tables_})
      stack(group->front(), *group);
    stack(why_, {run_});
    stack(ir_, details_);
  });
  divide();
}

void Workspace::share(const Group& panes, const QList<int>& weights, int room, bool across) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  QList<QDockWidget*> docks;
  QList<int> sizes;
  for (const Pane* pane : panes) {
    sizes << std::max(1, qRound(weights[docks.size()] / total * room));
    docks << dockOf(*pane);
  }
  resizeDocks(docks, sizes, across ? Qt::Horizontal : Qt::Vertical);
}

void Workspace::arrangeForLanes() {
  rearrange([this] {
    addDockWidget(Qt::LeftDockWidgetArea, dockOf(*lesson_));
    split(lesson_, kernel_, true);
    split(kernel_, graph_, true);
    split(lesson_, steps_, false);
    split(steps_, run_, false);
    split(kernel_, ir_, false);
    split(graph_, details_.front(), false);
    stack(steps_, {why_});
    stack(steps_, tables_);
    for (const Group* group : {&graphs_, &listings_, &details_})
      stack(group->front(), *group);
  });
  for (Pane* pane : Group{steps_, ir_, lanes_, details_.front()})
    reveal(*pane);
  dockOf(*kernel_)->show();
  dockOf(*lesson_)->show();
  share({lesson_, steps_, run_}, {45, 30, 70}, height(), false);
  share({kernel_, ir_}, {52, 48}, height(), false);
  share({lanes_, details_.front()}, {63, 37}, height(), false);
  share({run_, ir_, lanes_}, {24, 32, 44}, width(), true);
  layout()->activate();
  updateDocks();
}

void Workspace::divide() {
  undivided_ = !isVisible();
  if (undivided_)
    return;
  if (beforeLanes_)
    return arrangeForLanes();
  // A dock comes back at the size with which it was hidden, so these two are given one.
  dockOf(*kernel_)->show();
  dockOf(*lesson_)->show();
  const int side = std::min(shares_.side, width() * 2 / 3);
  const int rest = width() - side;
  const bool beside = shares_.beside;
  share({lesson_, steps_, why_, tables_.front()}, shares_.sideRows, height(), false);
  share({kernel_, graph_}, shares_.top, beside ? height() : rest, !beside);
  share({graph_, ir_}, shares_.centre, beside ? rest : height(), beside);
  resizeDocks({dockOf(*steps_)}, {side}, Qt::Horizontal);
  layout()->activate();
  updateDocks();
}

bool Workspace::event(QEvent* event) {
  const bool handled = DockArea::event(event);
  if (event->type() == QEvent::Show && undivided_)
    divide();
  return handled;
}

void Workspace::setSideBySide(bool beside) {
  Shares shares = standardShares();
  if (steps_->isVisible())
    shares.side = steps_->width();
  shares.beside = beside;
  if (beside)
    shares.centre = {4600, 5400};
  arrange(shares);
}

void Workspace::favour(const Pane* pane) {
  setSideBySide(pane == cfg_);
  if (pane == ir_) {
    shares_.centre = {2800, 7200};
    divide();
  }
}

void Workspace::resetLayout() {
  reopenAll();
  arrange(standardShares());
  for (const Group* group : {&graphs_, &listings_, &tables_})
    if (!beforeLanes_)
      dockOf(*group->front())->raise();
}

void Workspace::save(QSettings& settings) const {
  const State now = beforeLanes_.value_or(state());
  settings.setValue(placesKey, now.places);
  settings.setValue(closedKey, now.closed);
  settings.setValue(besideKey, shares_.beside);
}

void Workspace::restore(const QSettings& settings) {
  if (setState(
          {settings.value(placesKey).toByteArray(), settings.value(closedKey).toStringList()})) {
    shares_.beside = settings.value(besideKey).toBool();
    undivided_ = false;
  } else if (const auto shares = sharesOfSplitters(settings)) {
    arrange(*shares);
  }
}

} // namespace lanescope::app
