#include "views/checks/FailuresPane.h"

#include "core/checks/Provenance.h"
#include "core/job/Slots.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace lanescope::views {
namespace {

enum Column : std::uint8_t { Function, What, Expected, Actual };

struct Item : QTreeWidgetItem {
  Item(std::size_t run, checks::Finding::Row row) : run(run), row(std::move(row)) {}

  std::size_t run;
  checks::Finding::Row row;
};

} // namespace

FailuresPane::FailuresPane(Cursor& cursor, Inspection& inspection)
    : Pane(cursor, "Failures"), inspection_(inspection), list_(new QTreeWidget) {
  styleAsList(list_, "Failure list");
  list_->setRootIsDecorated(true);
  list_->setHeaderLabels({"Function", "Attribute or check", "Expected", "Actual"});
  list_->header()->setStretchLastSection(false);
  for (const int column : {Function, What})
    list_->setColumnWidth(column,
                          fontMetrics().averageCharWidth() * (column == Function ? 42 : 32));
  for (const int column : {Expected, Actual})
    list_->header()->setSectionResizeMode(column, QHeaderView::Stretch);
  addBody(list_);

  job::listen(list_, &QTreeWidget::itemSelectionChanged, this, [this] {
    const auto* item = static_cast<Item*>(list_->selectedItems().value(0));
    if (!item)
      return;
    inspection_.select(item->run, item->row.line);
    if (!item->row.attribute.empty())
      Q_EMIT inspection_.placeRequested(
          item->run,
          [row = item->row](const trace::Trace& trace) {
            return checks::provenanceOf(trace, row.function, row.attribute);
          },
          item->row.attribute);
  });
  disconnect(&cursor, nullptr, this, nullptr);
  job::listen(&inspection, &Inspection::reported, this, [this] {
    Q_EMIT appliesChanged();
    invalidate();
  });
}

bool FailuresPane::applies() const {
  return inspection_.report() &&
         std::ranges::any_of(inspection_.report()->findings,
                             [](const auto& ofRun) { return !ofRun.empty(); });
}

void FailuresPane::refresh() {
  const QSignalBlocker quiet(list_);
  list_->clear();
  const Report* report = inspection_.report();
  for (std::size_t run = 0; report && run < report->findings.size(); ++run)
    for (const checks::Finding& finding : report->findings[run]) {
      auto* group = new Item(run, finding.rows.front());
      group->setText(Function,
                     (report->findings.size() > 1 ? QString("RUN %1:  ").arg(run + 1) : "") +
                         oneLine(finding.title));
      group->setToolTip(Function, asToolTip(group->text(Function)));
      group->setFont(Function, scaledFont(1, true));
      for (const checks::Finding::Row& row : finding.rows) {
        auto* item = new Item(run, row);
        const QStringList cells{oneLine(row.function),
                                row.attribute.empty() ? QString("line %1").arg(row.line)
                                                      : oneLine(row.attribute),
                                oneLine(row.expected), oneLine(row.actual)};
        for (int column = Function; column <= Actual; ++column) {
          item->setText(column, cells[column]);
          item->setToolTip(column, asToolTip(cells[column]));
        }
        item->setForeground(Expected, Theme::current().removed);
        item->setForeground(Actual, Theme::current().added);
        group->addChild(item);
      }
      list_->addTopLevelItem(group);
      group->setFirstColumnSpanned(true);
    }
  // Groups open from the top for as long as every title stays in sight.
  constexpr int linesInSight = 12;
  int lines = list_->topLevelItemCount();
  for (int index = 0; index < list_->topLevelItemCount(); ++index) {
    QTreeWidgetItem* group = list_->topLevelItem(index);
    lines += group->childCount();
    group->setExpanded(lines <= linesInSight || list_->topLevelItemCount() == 1);
  }
}

} // namespace lanescope::views
