#include "app/Workspace.h"

#include "core/runner/Locate.h"
#include "views/attributes/AttributesPane.h"
#include "views/functions/FunctionsPane.h"
#include "views/messages/NotesPanes.h"
#include "views/steps/StepsPane.h"

namespace lanescope::app {

using namespace views;

Workspace::Workspace(Cursor& cursor)
    : cursor_(cursor), graph_(new CallGraphPane(cursor)), ir_(new IrPane(cursor)),
      source_(new SourcePane(cursor)), diagnostics_(new DiagnosticsPane(cursor)),
      side_(new QSplitter(Qt::Vertical)), centre_(new QSplitter(Qt::Vertical)),
      tabs_(new QTabWidget) {
  setObjectName("columns");
  side_->setObjectName("side");
  centre_->setObjectName("centre");
  tabs_->setObjectName("Tabs");
  for (Pane* pane : std::initializer_list<Pane*>{new StepsPane(cursor), new FunctionsPane(cursor),
                                                 new AttributesPane(cursor)})
    side_->addWidget(panes_.emplace_back(pane));
  centre_->addWidget(panes_.emplace_back(graph_));
  centre_->addWidget(tabs_);
  for (Pane* pane : std::initializer_list<Pane*>{ir_, new RemarksPane(cursor),
                                                 new OutputPane(cursor), source_, diagnostics_}) {
    const int tab = tabs_->addTab(panes_.emplace_back(pane), pane->windowTitle());
    connect(pane, &QWidget::windowTitleChanged, this,
            [this, tab](const QString& title) { tabs_->setTabText(tab, title); });
  }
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
  // These two say nothing of a function, so picking one goes back to the IR.
  connect(&cursor, &Cursor::selected, this, [this] {
    if (cursor_.pinned() && (source_->isVisible() || diagnostics_->isVisible()))
      reveal(*ir_);
  });
}

void Workspace::reveal(Pane& pane) {
  if (tabs_->indexOf(&pane) >= 0)
    tabs_->setCurrentWidget(&pane);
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
  side_->setSizes({3600, 3400, 3000});
  centre_->setSizes({4900, 5100});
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
