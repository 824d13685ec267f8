#include "app/Workspace.h"

#include "core/runner/Locate.h"
#include "views/attributes/AttributesPane.h"
#include "views/dialects/DialectsPane.h"
#include "views/functions/FunctionsPane.h"
#include "views/levels/LevelsPane.h"
#include "views/messages/NotesPanes.h"
#include "views/steps/StepsPane.h"
#include "views/why/WhyPane.h"

#include <QTabBar>

namespace lanescope::app {

using namespace views;

Workspace::Workspace(Cursor& cursor, Document& document, Inspection& inspection)
    : cursor_(cursor), graph_(new CallGraphPane(cursor, document)), cfg_(new CfgPane(cursor)),
      launch_(new LaunchPane(cursor)), ir_(new IrPane(cursor)),
      source_(new SourcePane(cursor, document)), kernel_(new KernelPane(cursor, document)),
      lesson_(new LessonPane(cursor)), diagnostics_(new DiagnosticsPane(cursor)),
      tests_(new TestsPane(cursor)), failures_(new FailuresPane(cursor, inspection)),
      checks_(new ChecksPane(cursor, document, inspection)), compare_(new ComparePane(cursor)),
      side_(new QSplitter(Qt::Vertical)), centre_(new QSplitter(Qt::Vertical)) {
  setObjectName("columns");
  side_->setObjectName("side");
  centre_->setObjectName("centre");
  const auto keyed = [this](Pane* pane, const char* key) {
    return shortcuts_.emplace_back(pane, QString("Ctrl+") + key).first;
  };
  top_->setObjectName("top");
  side_->addWidget(keyed(lesson_, "Shift+G"));
  side_->addWidget(keyed(new StepsPane(cursor, document), "1"));
  side_->addWidget(keyed(new WhyPane(cursor), "2"));
  centre_->addWidget(top_);
  top_->addWidget(keyed(kernel_, "6"));
  top_->addWidget(makeTabs({keyed(graph_, "3"), keyed(cfg_, "4"), keyed(launch_, "Shift+L"),
                            keyed(new DialectsPane(cursor), "Shift+D"), keyed(failures_, "Shift+X"),
                            keyed(tests_, "Shift+T")}));
  centre_->addWidget(makeTabs({keyed(ir_, "5"), keyed(new LevelsPane(cursor), "Shift+E"),
                               keyed(source_, "6"), keyed(checks_, "0"), keyed(compare_, "Shift+R"),
                               keyed(new RemarksPane(cursor), "7"),
                               keyed(new OutputPane(cursor), "8"), keyed(diagnostics_, "9")}));
  side_->addWidget(makeTabs(
      {keyed(new FunctionsPane(cursor), "Shift+F"), keyed(new AttributesPane(cursor), "Shift+A")}));
  addWidget(side_);
  addWidget(centre_);
  setStretchFactor(1, 1);
  for (QSplitter* splitter : {static_cast<QSplitter*>(this), side_, centre_, top_})
    splitter->setHandleWidth(1);
  resetLayout();
  for (Pane* pane : std::initializer_list<Pane*>{kernel_, lesson_}) {
    pane->hide();
    connect(pane, &Pane::appliesChanged, this, [this, pane] {
      if (pane == lesson_ && pane->isHidden() == pane->applies()) {
        if (pane->applies())
          beforeLesson_ = {centre_->saveState(), top_->saveState()};
        else if (centre_->restoreState(beforeLesson_.first))
          top_->restoreState(beforeLesson_.second);
      }
      pane->setVisible(pane->applies());
      setPresenting(presenting_);
    });
  }

  connect(&cursor, &Cursor::diagnosticRequested, this, &Workspace::showDiagnostic);
  connect(&cursor, &Cursor::listingRequested, this, [this] { reveal(*ir_); });
  connect(tests_, &TestsPane::testChosen, this, [this] { awaitsChecks_ = true; });
  connect(&inspection, &Inspection::reported, this, [this] {
    if (checks_->applies() && std::exchange(awaitsChecks_, false) && tests_->isVisible())
      reveal(*checks_);
  });
  // It says nothing of a function, so picking one goes back to the IR.
  connect(&cursor, &Cursor::selected, this, [this] {
    if (cursor_.pinned() && diagnostics_->isVisible())
      reveal(*ir_);
  });
}

QTabWidget* Workspace::makeTabs(std::initializer_list<Pane*> panes) {
  auto* tabs = new QTabWidget;
  tabs->setMinimumWidth(fontMetrics().averageCharWidth() *
                        40); // A hidden pane's controls would ask for more.
  tabs->tabBar()->setAccessibleName((*panes.begin())->windowTitle() + " and other panes");
  for (Pane* pane : panes) {
    const int tab = tabs->addTab(pane, pane->windowTitle());
    const auto offer = [=] {
      if (tabs->isTabVisible(tab) != pane->applies())
        tabs->setTabVisible(tab, pane->applies());
    };
    offer();
    connect(&cursor_, &Cursor::replaced, tabs, offer);
    connect(pane, &Pane::appliesChanged, tabs, offer);
    connect(pane, &QWidget::windowTitleChanged, tabs,
            [tabs, tab](const QString& title) { tabs->setTabText(tab, title); });
  }
  return tabs;
}

void Workspace::reveal(Pane& pane) {
  if (auto* tabs = qobject_cast<QTabWidget*>(pane.parentWidget()->parentWidget()))
    tabs->setCurrentWidget(&pane);
  for (QWidget* part = &pane; part != this; part = part->parentWidget())
    if (auto* splitter = qobject_cast<QSplitter*>(part->parentWidget()); splitter && isVisible()) {
      QList<int> sizes = splitter->sizes();
      if (int& size = sizes[splitter->indexOf(part)]; size == 0) {
        size = std::ranges::max(sizes) / 2;
        splitter->setSizes(sizes);
      }
    }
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
  if (std::exchange(presenting_, presenting) != presenting) {
    const int side = qRound(sizes().first() * (presenting ? 1.25 : 0.8));
    setSizes({side, width() - side});
  }
  side_->widget(side_->count() - 1)->setVisible(!lesson_->applies() && !presenting);
  for (Pane* pane : std::initializer_list<Pane*>{graph_, cfg_, kernel_, findChild<Pane*>("Steps")})
    pane->findChild<QWidget*>("Pane header")->setVisible(!presenting);
}

void Workspace::setSideBySide(bool beside) {
  centre_->setOrientation(beside ? Qt::Horizontal : Qt::Vertical);
  top_->setOrientation(beside ? Qt::Vertical : Qt::Horizontal);
  centre_->setSizes(beside ? QList{4600, 5400} : QList{5150, 4850});
}

void Workspace::favour(const QString& pane) {
  setSideBySide(pane == cfg_->objectName());
  if (pane == ir_->objectName())
    centre_->setSizes({2800, 7200});
}

void Workspace::resetLayout() {
  setSizes({fontMetrics().horizontalAdvance('0') * 46, 1000});
  side_->setSizes({4500, 3500, 3900, 2600});
  top_->setSizes({4800, 5200});
  setSideBySide(false);
}

void Workspace::save(QSettings& settings) const {
  for (const QSplitter* splitter :
       std::initializer_list<const QSplitter*>{this, side_, centre_, top_})
    settings.setValue("layout/" + splitter->objectName(), splitter->saveState());
}

void Workspace::restore(const QSettings& settings) {
  for (QSplitter* splitter : {static_cast<QSplitter*>(this), side_, centre_, top_})
    splitter->restoreState(settings.value("layout/" + splitter->objectName()).toByteArray());
}

} // namespace lanescope::app
