#include "app/ShortcutSheet.h"

#include "views/common/Pane.h"
#include "views/common/Theme.h"

#include <QDialog>
#include <QHBoxLayout>
#include <QMainWindow>
#include <QMenuBar>
#include <QTreeWidget>

namespace lanescope::app {
namespace {

using Keys = std::vector<std::pair<QString, QString>>;

void gather(const QList<QAction*>& actions, Keys& keys) {
  for (const QAction* action : actions)
    if (action->menu())
      gather(action->menu()->actions(), keys);
    else if (!action->shortcuts().isEmpty())
      keys.emplace_back(
          action->text().remove('&').remove("…"),
          QKeySequence::listToString(action->shortcuts().mid(0, 2), QKeySequence::NativeText)
              .remove("; F14")
              .replace("; ", "  or  "));
}

} // namespace

void showShortcutSheet(QMainWindow& window, const ActionGroups& ofPanes) {
  std::map<QString, Keys> groups{
      {"In a graph",
       {{"Select a neighbour", "Arrows"},
        {"Focus on callers and callees", "Return"},
        {"Open a folded group", "E"},
        {"Zoom in, out, to fit", "+  −  0"},
        {"Set cluster dims or linkage", "Menu"}}},
      {"In a lesson",
       {{"Next page", "F8  or  PgDown"},
        {"Previous page", "Shift+F8  or  PgUp"},
        {"Choose an answer", "1  to  6"},
        {"Show a solution", "F9"}}},
      {"In the source", {{"Indent, unindent", "Tab  Shift+Tab"}, {"Leave it", "Ctrl+Tab"}}},
      {"In Checks", {{"Next, previous failure", "N  P"}, {"Go to its step", "Return"}}}};
  for (const QAction* menu : window.menuBar()->actions())
    gather(menu->menu()->actions(), groups[menu->text().remove('&')]);
  for (const auto& [title, actions] : ofPanes)
    gather(actions, groups[title]);

  auto* sheet = new QDialog(&window);
  sheet->setAttribute(Qt::WA_DeleteOnClose);
  sheet->setObjectName("Shortcuts");
  sheet->setWindowTitle("Keyboard shortcuts");
  auto* row = new QHBoxLayout(sheet);
  const int character = window.fontMetrics().averageCharWidth();
  row->setContentsMargins(QMargins() + 2 * character);
  row->setSpacing(2 * character);
  sheet->setBackgroundRole(QPalette::Base);
  for (const QStringList& titles :
       {QStringList{"Run", "Simulate", "File", "Edit", "Test", "Help"},
        {"View"},
        {"In a graph", "In the IR", "In the source", "In Steps", "In Checks", "In a lesson"}}) {
    auto* list = new QTreeWidget;
    views::styleAsList(list, "Keys of " + titles.first());
    list->setColumnCount(2);
    list->setHeaderHidden(true);
    list->setIndentation(8);
    list->setSelectionMode(QAbstractItemView::NoSelection);
    for (const QString& title : titles) {
      auto* heading = new QTreeWidgetItem(list, {title});
      heading->setFont(0, views::scaledFont(1, true));
      for (const auto& [what, keys] : groups[title])
        (new QTreeWidgetItem(heading, {what, keys}))
            ->setForeground(1, views::Theme::current().accent);
    }
    list->expandAll();
    list->resizeColumnToContents(0);
    list->setColumnWidth(0, list->columnWidth(0) + 2 * character);
    row->addWidget(list, list->columnWidth(0) + 20 * character);
  }
  sheet->resize(
      QSize(180 * character, 35 * window.fontMetrics().height()).boundedTo(window.size()));
  sheet->show();
}

} // namespace lanescope::app
