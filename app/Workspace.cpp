#include "app/Workspace.h"

#include "core/runner/Locate.h"
#include "views/attributes/AttributesPane.h"
#include "views/functions/FunctionsPane.h"
#include "views/messages/NotesPanes.h"
#include "views/steps/StepsPane.h"
#include "views/why/WhyPane.h"

namespace lanescope::app {

using namespace views;

Workspace::Workspace(Cursor& cursor, Document& document)
    : cursor_(cursor), graph_(new CallGraphPane(cursor, document)), cfg_(new CfgPane(cursor)),
      ir_(new IrPane(cursor)), source_(new SourcePane(cursor, document)),
      diagnostics_(new DiagnosticsPane(cursor)), side_(new QSplitter(Qt::Vertical)),
      centre_(new QSplitter(Qt::Vertical)) {
  setObjectName("columns");
  side_->setObjectName("side");
  centre_->setObjectName("centre");
  side_->addWidget(panes_.emplace_back(new StepsPane(cursor, document)));
  side_->addWidget(panes_.emplace_back(new WhyPane(cursor)));
  centre_->addWidget(makeTabs({graph_, cfg_}));
  centre_->addWidget(
      makeTabs({ir_, source_, new RemarksPane(cursor), new OutputPane(cursor), diagnostics_}));
  side_->addWidget(makeTabs({new FunctionsPane(cursor), new AttributesPane(cursor)}));
  addWidget(side_);
  addWidget(centre_);
  setStretchFactor(1, 1);
  for (QSplitter* splitter : {static_cast<QSplitter*>(this), side_, centre_})
    splitter->setHandleWidth(1);
  resetLayout();

  connect(&cursor, &Cursor::placeRequested, this, [this](trace::Place place) {
    reveal(*source_);
    source_->showPlace(place);
  });
  // It says nothing of a function, so picking one goes back to the IR.
  connect(&cursor, &Cursor::selected, this, [this] {
    if (cursor_.pinned() && diagnostics_->isVisible())
      reveal(*ir_);
  });
}

QTabWidget* Workspace::makeTabs(std::initializer_list<Pane*> panes) {
  auto* tabs = new QTabWidget;
  for (Pane* pane : panes) {
    const int tab = tabs->addTab(panes_.emplace_back(pane), pane->windowTitle());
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
  if (!diagnostics.empty() && diagnostics.front().place.line > 0)
    Q_EMIT cursor_.placeRequested(diagnostics.front().place);
  else
    reveal(*diagnostics_);
}

void Workspace::resetLayout() {
  setSizes({fontMetrics().horizontalAdvance('0') * 46, 1000});
  side_->setSizes({3500, 3900, 2600});
  centre_->setSizes({5150, 4850});
}

void Workspace::save(QSettings& settings) const {
  for (const QSplitter* splitter : std::initializer_list<const QSplitter*>{this, side_, centre_})
    settings.setValue("layout/" + splitter->objectName(), splitter->saveState());
}

void Workspace::restore(const QSettings& settings) {
  for (QSplitter* splitter : {static_cast<QSplitter*>(this), side_, centre_})
    splitter->restoreState(settings.value("layout/" + splitter->objectName()).toByteArray());
}

} // namespace lanescope::app
