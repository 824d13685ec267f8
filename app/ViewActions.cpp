#include "app/ViewActions.h"

#include "app/Settings.h"
#include "core/job/Slots.h"
#include "views/palette/Palette.h"

#include <QActionGroup>
#include <QMenuBar>
#include <QTimer>
#include <cmath>

namespace lanescope::app {

using namespace views;

namespace {

constexpr auto appearanceKey = "view/appearance";
constexpr auto demangleKey = "view/demangle";
constexpr auto zoomKey = "view/zoom";
constexpr int leastZoom = -3;
constexpr int mostZoom = 8;
/// In the order of Appearance::Mode.
constexpr std::array appearanceNames{"System", "Light", "Dark"};

void gatherCommands(const QList<QAction*>& actions, const QString& path,
                    std::vector<Palette::Command>& all) {
  for (QAction* action : actions) {
    const QString title = path + action->iconText();
    if (action->isSeparator() || !action->isVisible() || !action->isEnabled())
      continue;
    if (QMenu* menu = action->menu()) {
      Q_EMIT menu->aboutToShow();
      gatherCommands(menu->actions(), title + " › ", all);
    } else {
      all.push_back({title, action});
    }
  }
}

} // namespace

Appearance::Mode savedAppearance() {
  const auto* found =
      std::ranges::find(appearanceNames, QSettings().value(appearanceKey).toString());
  return static_cast<Appearance::Mode>(
      found == appearanceNames.end() ? 0 : found - appearanceNames.begin());
}

ViewActions::ViewActions(Cursor& cursor, Workspace& workspace, Appearance& appearance,
                         QMainWindow& window)
    : QObject(&window), cursor_(cursor), workspace_(workspace), appearance_(appearance),
      window_(window) {
  QMenu& menu = *window.menuBar()->addMenu("&View");
  addFinding(menu);
  menu.addSeparator();
  addPanes(*menu.addMenu("Go to Pa&ne"));
  addLayouts(menu);
  menu.addSeparator();
  addAppearance(menu);
  addPresenting(menu);
  if (const int saved = QSettings().value(zoomKey).toInt(); saved != 0)
    QTimer::singleShot(0, this, job::guarded([this, saved] { setZoom(saved); }));
}

void ViewActions::addFinding(QMenu& menu) {
  menu.addAction("C&ommand Palette…", this, job::guarded(this, &ViewActions::showPalette))
      ->setShortcuts({{"Ctrl+Shift+P"}, {"Ctrl+P"}});
  menu.addAction("&Find", QKeySequence::Find, this, job::guarded([this] {
                   if (workspace_.isEditing() ||
                       (workspace_.source().isVisible() && !workspace_.ir().isVisible()))
                     return workspace_.source().focusSearch();
                   workspace_.reveal(workspace_.ir());
                   workspace_.ir().focusSearch();
                 }));
  menu.addAction("&Go to Line", QKeySequence("Ctrl+G"), this, job::guarded([this] {
                   workspace_.reveal(workspace_.source());
                   workspace_.source().askForLine();
                 }));
  menu.addAction("Find F&unction", QKeySequence("Ctrl+K"), this, job::guarded([this] {
                   workspace_.reveal(workspace_.graph());
                   workspace_.graph().focusSearch();
                 }));
}

void ViewActions::showPalette() {
  std::vector<Palette::Command> commands;
  gatherCommands(window_.menuBar()->actions(), {}, commands);
  for (const auto& [title, actions] : workspace_.paneActions())
    if (workspace_.isVisible())
      gatherCommands(actions, title + " › ", commands);
  new Palette(window_, cursor_, std::move(commands));
}

void ViewActions::addPanes(QMenu& menu) {
  for (const auto& entry : workspace_.paneKeys()) {
    Pane* pane = entry.first;
    QAction* action = menu.addAction(pane->name(), entry.second, this, job::guarded([this, pane] {
                                       workspace_.reveal(*pane);
                                       if (pane->isVisible())
                                         pane->setFocus();
                                     }));
    const auto offer = [=] { action->setVisible(pane->applies()); };
    job::listen(&cursor_, &Cursor::replaced, action, offer);
    job::listen(&cursor_.runs(), &Runs::listed, action, offer);
    job::listen(pane, &Pane::appliesChanged, action, offer);
    offer();
  }
}

void ViewActions::addLayouts(QMenu& menu) {
  QMenu* layouts = menu.addMenu("&Layout");
  auto* group = new QActionGroup(this);
  for (const LayoutName& name : layoutNames()) {
    QAction* action = group->addAction(layouts->addAction(
        name.title, QKeySequence("Alt+" + QString::number(group->actions().size() + 1)), this,
        job::guarded([this, layout = name.layout] { Q_EMIT layoutChosen(layout); })));
    action->setCheckable(true);
  }
  layouts->addSeparator();
  QAction* beside = layouts->addAction(
      "&Graph Beside IR", QKeySequence("Ctrl+B"), this,
      job::guarded([this] { workspace_.setSideBySide(!workspace_.isSideBySide()); }));
  beside->setCheckable(true);
  job::listen(layouts, &QMenu::aboutToShow, this, [=, this] {
    beside->setChecked(workspace_.isSideBySide());
    group->actions().at(static_cast<int>(workspace_.layoutInUse()))->setChecked(true);
  });
  layouts->addAction("&Reset Layout", this, job::guarded([this] { workspace_.resetLayout(); }))
      ->setObjectName("Reset Layout");
  menu.addAction("&Maximise Pane", QKeySequence("Ctrl+M"), this,
                 job::guarded([this] { workspace_.toggleMaximised(); }));
  menu.addAction("&Close Pane", QKeySequence("Ctrl+W"), this,
                 job::guarded([this] { workspace_.closeFocused(); }));
}

void ViewActions::addAppearance(QMenu& menu) {
  const auto zoomTo = [this](int zoom) {
    setZoom(zoom);
    saveSetting(zoomKey, zoom_);
  };
  menu.addAction("La&rger Text", this, job::guarded([=, this] { zoomTo(zoom_ + 1); }))
      ->setShortcuts({{"Ctrl++"}, {"Ctrl+="}});
  menu.addAction("&Smaller Text", QKeySequence("Ctrl+-"), this,
                 job::guarded([=, this] { zoomTo(zoom_ - 1); }));
  menu.addAction("Text at Its Usual Si&ze", this, job::guarded([=] { zoomTo(0); }));
  QAction* demangle = menu.addAction("&Demangle Names", this, job::guarded([this](bool on) {
                                       saveSetting(demangleKey, on);
                                       cursor_.setDemangles(on);
                                     }));
  demangle->setObjectName("Demangle");
  demangle->setCheckable(true);
  demangle->setChecked(QSettings().value(demangleKey, true).toBool());
  cursor_.setDemangles(demangle->isChecked());
  QMenu* themes = menu.addMenu("&Theme");
  auto* group = new QActionGroup(this);
  for (const char* name : appearanceNames) {
    const auto mode = static_cast<Appearance::Mode>(group->actions().size());
    QAction* action =
        group->addAction(themes->addAction(name, this, job::guarded([this, name, mode] {
                                             saveSetting(appearanceKey, name);
                                             appearance_.setMode(mode);
                                           })));
    action->setObjectName(name);
    action->setCheckable(true);
    action->setChecked(mode == appearance_.mode());
  }
}

void ViewActions::addPresenting(QMenu& menu) {
  present_ = menu.addAction("&Presentation Mode");
  present_->setShortcut(Qt::Key_F11);
  present_->setCheckable(true);
  QList<QAction*> whilePresenting{
      window_.addAction("Leave Presentation", QKeySequence::Cancel, present_, &QAction::trigger)};
  for (const auto& [key, direction] : {std::pair(Qt::Key_PageDown, 1), {Qt::Key_PageUp, -1}})
    whilePresenting << window_.addAction(
        direction > 0 ? "Go On" : "Go Back", key, this, job::guarded([this, by = direction] {
          if (LessonPane& lesson = workspace_.lesson(); lesson.applies())
            by > 0 ? lesson.goOn() : lesson.goBack();
          else
            Q_EMIT clicked(by);
        }));
  for (QAction* action : whilePresenting) {
    action->setEnabled(false);
    job::listen(present_, &QAction::toggled, action, &QAction::setEnabled);
  }
  job::listen(present_, &QAction::toggled, this, [this](bool presenting) {
    workspace_.beginRescaling();
    rescale();
    Q_EMIT presentingChanged(presenting);
    workspace_.setPresenting(presenting);
  });
}

bool ViewActions::isPresenting() const {
  return present_->isChecked();
}

void ViewActions::stopPresenting() {
  present_->setChecked(false);
}

void ViewActions::setZoom(int zoom) {
  zoom_ = std::clamp(zoom, leastZoom, mostZoom);
  rescale();
}

void ViewActions::rescale() {
  appearance_.setScale(std::pow(1.1, zoom_) * (isPresenting() ? 1.5 : 1));
  QTimer::singleShot(0, &cursor_, job::guarded(&cursor_, &Cursor::overviewRequested));
}

} // namespace lanescope::app
