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

namespace lanescope::app {

using namespace views;

Workspace::Workspace(Cursor& cursor, Document& document, Inspection& inspection,
                     Preferences& preferences)
    : cursor_(cursor), graph_(new CallGraphPane(cursor, document, preferences)),
      cfg_(new CfgPane(cursor)), launch_(new LaunchPane(cursor)), ir_(new IrPane(cursor)),
      source_(new SourcePane(cursor, document)), kernel_(new KernelPane(cursor, document)),
      lesson_(new LessonPane(cursor)), diagnostics_(new DiagnosticsPane(cursor)),
      tests_(new TestsPane(cursor)), failures_(new FailuresPane(cursor, inspection)),
      checks_(new ChecksPane(cursor, document, inspection)), compare_(new ComparePane(cursor)),
      run_(new RunPane(cursor)), lanes_(new LanesPane(cursor)),
      steps_(new StepsPane(cursor, document)), why_(new WhyPane(cursor)),
      pair_(new PairPane(cursor)) {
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
    paneKeys_.emplace_back(pane, QString("Ctrl+") + key);
    job::listen(
        dockOf(*pane), &Dock::hidWithFocus, this,
        [this] {
          if (!focusedPane())
            focusOnResults();
        },
        Qt::QueuedConnection);
  };
  Pane* const assembly = new AssemblyPane(cursor);
  Pane* const levels = new LevelsPane(cursor);
  for (const auto& [pane, key] :
       std::initializer_list<std::pair<Pane*, const char*>>{{lesson_, "Shift+G"},
                                                            {steps_, "1"},
                                                            {why_, "2"},
                                                            {kernel_, "6"},
                                                            {graph_, "3"},
                                                            {cfg_, "4"},
                                                            {new RegistersPane(cursor), "Shift+U"},
                                                            {launch_, "Shift+L"},
                                                            {new DialectsPane(cursor), "Shift+D"},
                                                            {failures_, "Shift+X"},
                                                            {tests_, "Shift+T"},
                                                            {lanes_, "Shift+N"},
                                                            {ir_, "5"},
                                                            {assembly, "Shift+M"},
                                                            {levels, "Shift+E"},
                                                            {source_, "6"},
                                                            {checks_, "0"},
                                                            {compare_, "Shift+R"},
                                                            {new RemarksPane(cursor), "7"},
                                                            {new OutputPane(cursor), "8"},
                                                            {diagnostics_, "9"},
                                                            {new FunctionsPane(cursor), "Shift+F"},
                                                            {new AttributesPane(cursor), "Shift+A"},
                                                            {run_, "Shift+I"},
                                                            {new ValuesPane(cursor), "Shift+B"},
                                                            {new MemoryPane(cursor), "Shift+Y"},
                                                            {pair_, "Shift+W"}})
    keyed(pane, key);
  placeLayout();

  job::listen(&cursor, &Cursor::replaced, this, [this] { updateDocks(); });
  job::listen(lesson_, &Pane::appliesChanged, this, &Workspace::followLesson);
  job::listen(lesson_, &LessonPane::answered, this, &Workspace::followLesson);
  job::listen(&cursor.runs(), &Runs::listed, this, &Workspace::followRuns);
  job::listen(&cursor, &Cursor::diagnosticRequested, this, &Workspace::showDiagnostic);
  job::listen(&cursor, &Cursor::listingRequested, this, [=, this] {
    if (!assembly->isVisible() && !levels->isVisible() && !isStaged())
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

void Workspace::followRuns() {
  const bool startsPair =
      pair_->applies() && dockOf(*pair_)->isHidden() && !isClosed(*pair_) && lanes_->isVisible();
  if (std::exchange(hasRun_, run_->applies()) != run_->applies() && hasRun_)
    useLayout(Layout::Lanes);
  updateDocks();
  if (startsPair)
    reveal(*pair_);
}

void Workspace::focusOnResults() {
  for (Pane* pane : Group{lesson_, graph_, ir_, steps_})
    if (pane->isVisible())
      return pane->setFocus();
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

QString Workspace::keyOf(Layout layout, bool hasGpuSource) {
  if (layout == Layout::Attributes && !hasGpuSource)
    return "layout/";
  return QString("layout/") + layoutNames()[static_cast<std::size_t>(layout)].key +
         (hasGpuSource ? "OfSource/" : "/");
}

Shares Workspace::standardShares() const {
  return app::standardShares(layout_, kernel_->applies(), fontMetrics().horizontalAdvance('0'));
}

void Workspace::put(const Arrangement& arrangement) {
  arrange(arrangement);
  undivided_.reset();
  isVisible() ? divide(arrangement) : void(undivided_ = arrangement);
}

bool Workspace::event(QEvent* event) {
  const bool handled = DockArea::event(event);
  if (event->type() == QEvent::Show && undivided_)
    put(Arrangement(*undivided_));
  return handled;
}

void Workspace::keepLayout() {
  if (const QString key = std::exchange(placed_, {}); !key.isEmpty() && !undivided_ && isVisible())
    own_[key] = {state(), shares_.beside};
}

void Workspace::placeLayout() {
  showOnly({});
  placed_ = keyOf(layout_, kernel_->applies());
  shares_ =
      layout_ == Layout::Attributes ? oldShares_.value_or(standardShares()) : standardShares();
  if (const auto own = own_.find(placed_); own != own_.end() && setState(own->second.state)) {
    shares_.beside = own->second.beside;
    undivided_.reset();
  } else {
    reopenAll();
    put(arrangementOf(layout_, shares_));
  }
}

void Workspace::useLayout(Layout layout) {
  const bool isAnother = std::exchange(layout_, layout) != layout;
  if (!presented_.isEmpty()) {
    if (isAnother || !named(presented_.first())->applies())
      presented_ = {source().name(), layout == Layout::Lanes ? lanes_->name() : ir_->name()};
    followStage();
  } else if (!isStaged() && placed_ != keyOf(layout, kernel_->applies())) {
    keepLayout();
    placeLayout();
  }
}

void Workspace::revealFronts() {
  for (const QString& name : arrangementOf(layout_, shares_).fronts)
    if (Pane& pane = *named(name); !isStaged() && pane.applies() &&
                                   (!isClosed(pane) || &pane == ir_ || graphPanes().contains(name)))
      reveal(pane);
}

void Workspace::setSideBySide(bool beside) {
  if (isStaged())
    return;
  shares_ = standardShares();
  if (steps_->isVisible())
    shares_.side = steps_->width();
  shares_.beside = beside;
  if (beside)
    shares_.centre = {4600, 5400};
  Arrangement arrangement = arrangementOf(layout_, shares_);
  arrangement.fronts.clear();
  put(arrangement);
}

void Workspace::resetLayout() {
  oldShares_.reset();
  own_.erase(keyOf(layout_, kernel_->applies()));
  if (!isStaged())
    return placeLayout();
  staged_.reset();
  followStage();
}

void Workspace::stage(const Arrangement& arrangement, QStringList panes, bool locked) {
  panes.removeIf([this](const QString& name) { return !named(name)->applies(); });
  showOnly(panes, locked);
  if (staged_ == std::pair(arrangement, panes) && !hasMaximised())
    return updateDocks();
  staged_ = {arrangement, panes};
  reopenAll();
  put(arrangement);
}

void Workspace::followStage() {
  const lesson::Page* page = lesson_->page();
  for (SourcePane* pane : std::initializer_list<SourcePane*>{source_, kernel_})
    pane->setPlain(lesson_->isAsking());
  kernel_->setKeepsCaret(page && !page->goals.empty());
  if (page || !presented_.isEmpty())
    keepLayout();
  if (page)
    return stageLesson(*page);
  if (!presented_.isEmpty())
    return stage(presented(presented_), presented_);
  if (std::exchange(staged_, {}) || placed_.isEmpty())
    placeLayout();
}

void Workspace::stageLesson(const lesson::Page& page) {
  QStringList panes;
  for (const QString& name : page.pane.isEmpty() ? page.panes : QStringList{page.pane})
    if (const Pane* pane = name == "Source" ? &source() : named(name);
        pane && pane != lesson_ && !panes.contains(pane->name()))
      panes << pane->name();
  if (!lesson_->isAsking() && presented_.isEmpty() && (page.panes.isEmpty() || panes.isEmpty())) {
    Shares shares =
        app::standardShares(panes.contains(ir_->name()) ? Layout::Kernel : Layout::Attributes,
                            false, fontMetrics().horizontalAdvance('0'));
    shares.beside = panes.contains(cfg_->name());
    Arrangement usual = arrangementOf(Layout::Attributes, shares);
    usual.fronts << panes;
    QStringList all;
    for (const auto& [pane, keys] : paneKeys_)
      if (!tablePanes().contains(pane->name()))
        all << pane->name();
    return stage(usual, all);
  }
  if (lesson_->isAsking() || panes.isEmpty() || (!presented_.isEmpty() && !page.goals.empty())) {
    panes = {source().name()};
  } else if (!presented_.isEmpty()) {
    panes.removeAll(run_->name());
    panes.removeAll(source().name());
    panes = {panes.value(0, source().name())};
  }
  stage(besideLesson(panes, !presented_.isEmpty()), panes + QStringList{lesson_->name()},
        lesson_->isAsking());
}

void Workspace::followLesson() {
  followStage();
  const lesson::Page* page = lesson_->page();
  if (page && !page->goals.empty() && source().isVisible())
    source().edit(page->sourceLine);
  else if (page)
    lesson_->setFocus(); // So that the keys step and choose, and do not type.
}

QStringList Workspace::panesToPresent() const {
  const Pane* focus = focusedPane();
  if (focus && hasMaximised())
    return {focus->name()};
  QStringList graphs = graphPanes();
  graphs.removeIf([this](const QString& name) { return !named(name)->isVisible(); });
  const QString first = kernel_->applies() ? kernel_->name() : graphs.value(0, graph_->name());
  if (kernel_->applies() && lanes_->isVisible() &&
      (!focus || focus == kernel_ || focus == run_ || focus == ir_))
    return {first, lanes_->name()};
  return {first, focus && focus != lesson_ && focus->name() != first ? focus->name() : ir_->name()};
}

void Workspace::setPresenting(bool presenting) {
  presented_ = presenting ? panesToPresent() : QStringList();
  setShowsControls(!presenting);
  followStage();
}

void Workspace::setShowsControls(bool shows) {
  for (Pane* pane : Group{graph_, cfg_, steps_, run_})
    pane->setShowsControls(shows);
}

void Workspace::save(QSettings& settings) {
  const QString placed = placed_;
  keepLayout();
  placed_ = placed;
  for (const auto& [key, own] : own_) {
    settings.setValue(key + "docks", own.state.places);
    settings.setValue(key + "closed", own.state.closed);
    settings.setValue(key + "beside", own.beside);
  }
}

void Workspace::restore(const QSettings& settings) {
  for (const LayoutName& name : layoutNames())
    for (const QString& key : {keyOf(name.layout, false), keyOf(name.layout, true)})
      if (settings.contains(key + "docks"))
        own_[key] = {{settings.value(key + "docks").toByteArray(),
                      settings.value(key + "closed").toStringList()},
                     settings.value(key + "beside").toBool()};
  oldShares_ = sharesOfSplitters(settings);
  placeLayout();
}

} // namespace lanescope::app
