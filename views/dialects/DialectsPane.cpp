#include "views/dialects/DialectsPane.h"

#include "core/explain/Naming.h"
#include "core/job/Slots.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QToolTip>

namespace lanescope::views {
namespace {

enum Column : std::uint8_t { Name, Count, Change, Timeline };

} // namespace

class DialectsPane::Lanes : public QStyledItemDelegate {
public:
  explicit Lanes(DialectsPane& pane) : QStyledItemDelegate(&pane), pane_(pane) {}

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override {
    return {0, option.fontMetrics.height() + 13};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    const Theme& theme = Theme::current();
    const auto& counts = pane_.counts_;
    const std::vector<std::int64_t>& series = counts.dialects().at(index.row()).second;
    const QRectF lane = QRectF(option.rect).adjusted(0, 3, 0, -1);
    const double pitch = lane.width() / static_cast<double>(series.size());
    const std::size_t now = counts.positionOf(pane_.cursor_.step());
    painter->fillRect(QRectF(lane.left() + pitch * static_cast<double>(now), option.rect.top(),
                             std::max(pitch, 2.0), option.rect.height()),
                      theme.tint(theme.accent, 0.14));
    painter->fillRect(QRectF(lane.left(), lane.bottom(), lane.width(), 1), theme.rule);
    const auto highest = static_cast<double>(std::ranges::max(series));
    // A long run has more steps than the lane has pixels.
    const auto stride = static_cast<std::size_t>(std::ceil(1 / pitch));
    for (std::size_t at = 0; at < series.size(); at += stride) {
      if (series[at] == 0)
        continue;
      const double height =
          std::max(lane.height() * static_cast<double>(series[at]) / highest, 2.0);
      const QRectF bar(lane.left() + pitch * static_cast<double>(at), lane.bottom() - height,
                       pitch * static_cast<double>(stride) - (pitch > 5 ? 1 : 0), height);
      painter->fillRect(bar, theme.tint(theme.accent, at == now ? 0.95 : 0.45));
    }
  }

private:
  const DialectsPane& pane_;
};

DialectsPane::DialectsPane(Cursor& cursor)
    : Pane(cursor, "Dialects"), list_(new QTreeWidget),
      status_(new ElidedLabel("Dialects status", QPalette::PlaceholderText)) {
  addHeader()->addWidget(status_, 1);
  styleAsList(list_, "Dialect list");
  list_->setHeaderLabels({"Dialect", "ops", "change", "  At each step that changed the module"});
  list_->setSelectionMode(QAbstractItemView::NoSelection);
  list_->setItemDelegateForColumn(Timeline, new Lanes(*this));
  for (const int column : {Count, Change}) {
    list_->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    list_->setColumnWidth(column, fontMetrics().horizontalAdvance("change") + 20);
  }
  list_->viewport()->installEventFilter(this);
  addBody(list_);

  disconnect(&cursor, &Cursor::replaced, this, nullptr);
  for (const auto signal : {&Cursor::replaced, &Cursor::grew})
    job::listen(&cursor, signal, this, [this] {
      outdated_ = true;
      invalidate();
    });
}

void DialectsPane::refresh() {
  const trace::Trace& trace = cursor_.trace();
  if (std::exchange(outdated_, false)) {
    list_->clear();
    counts_ = cursor_.hasStep() ? explain::DialectCounts(trace, trace::ModuleId(0))
                                : explain::DialectCounts();
    for (const auto& entry : counts_.dialects())
      list_->addTopLevelItem(new QTreeWidgetItem({oneLine(entry.first)}));
  }
  const Theme& theme = Theme::current();
  const std::size_t now = counts_.positionOf(cursor_.step());
  for (int row = 0; const auto& [dialect, series] : counts_.dialects()) {
    const bool changed = now > 0 && counts_.steps()[now] == cursor_.step();
    const std::int64_t change = changed ? series[now] - series[now - 1] : 0;
    QTreeWidgetItem& item = *list_->topLevelItem(row++);
    item.setText(Count, QString::number(series[now]));
    item.setText(Change, signedNumber(change));
    item.setForeground(Change, change > 0 ? theme.added : theme.removed);
    for (const int column : {Name, Count})
      item.setForeground(column, series[now] > 0 ? theme.text : theme.dim);
    for (const int column : {Count, Change})
      item.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  }
  status_->setText(cursor_.hasStep() && trace.step(cursor_.step()).language != trace::Language::Mlir
                       ? "This step is past MLIR. The counts are those at its end"
                       : "Each lane is scaled to its own highest count. Click to go to a step");
  list_->viewport()->update();
}

std::optional<std::size_t> DialectsPane::positionAt(QPoint point) const {
  const double share = static_cast<double>(point.x() - list_->columnViewportPosition(Timeline)) /
                       list_->columnWidth(Timeline);
  if (share < 0 || share >= 1 || counts_.steps().empty())
    return std::nullopt;
  return static_cast<std::size_t>(share * static_cast<double>(counts_.steps().size()));
}

bool DialectsPane::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseMove) {
    if (const auto at = positionAt(static_cast<QMouseEvent*>(event)->pos());
        at && static_cast<QMouseEvent*>(event)->buttons().testFlag(Qt::LeftButton))
      cursor_.moveTo(counts_.steps()[*at]);
  } else if (event->type() == QEvent::ToolTip) {
    const auto* help = static_cast<QHelpEvent*>(event);
    const int row = list_->indexAt(help->pos()).row();
    if (const auto at = positionAt(help->pos()); at && row >= 0) {
      const trace::StepIndex step = counts_.steps()[*at];
      const auto& [dialect, series] = counts_.dialects().at(static_cast<std::size_t>(row));
      QToolTip::showText(
          help->globalPos(),
          asToolTip(counted(series[*at], oneLine(dialect) + " op") + " after " +
                    qt(explain::Naming(cursor_.trace(), step, step).step(step).text)),
          this);
      return true;
    }
  }
  return Pane::eventFilter(watched, event);
}

} // namespace lanescope::views
