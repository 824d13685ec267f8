#include "views/lanes/PairPane.h"

#include "core/job/Slots.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"
#include "views/waves/Figures.h"
#include "views/waves/LanesLook.h"

#include <QHeaderView>
#include <QPainter>
#include <QTreeWidget>

namespace lanescope::views {

PairPane::PairPane(Cursor& cursor) : Pane(cursor, "Two launches"), counts_(new QTreeWidget) {
  styleAsList(counts_, "Counts of both");
  counts_->setColumnCount(4);
  counts_->header()->setStretchLastSection(false);
  counts_->header()->setSectionResizeMode(QHeaderView::Stretch);
  for (const int column : {0, 3})
    counts_->header()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
  counts_->header()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
  counts_->header()->setTextElideMode(Qt::ElideMiddle);
  waves_->setAccessibleName("A wave of each, to one scale");
  waves_->setToolTip("A wave of each, to one scale");
  waves_->installEventFilter(this);
  auto* body = new QWidget;
  auto* row = new QHBoxLayout(body);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(counts_, 5);
  row->addWidget(waves_, 2);
  addBody(body);
  setFocusProxy(counts_);
  for (const auto signal : {&Runs::listed, &Runs::chosen, &Runs::profiled, &Runs::waveChanged})
    job::listen(&cursor.runs(), signal, this, &PairPane::invalidate);
}

void PairPane::refresh() {
  const Theme& theme = Theme::current();
  const Runs& runs = cursor_.runs();
  const auto& kept = runs->kept;
  counts_->clear();
  waves_->update();
  if (!kept)
    return;
  const runs::Launch& one = kept->profile->launch();
  const runs::Launch* other = runs.profile() ? &runs.profile()->launch() : nullptr;
  counts_->setHeaderLabels({"Simulated", "A: " + kept->title,
                            other ? QString("B: %1\nstep %2")
                                        .arg(nameOfKernel(cursor_, other->kernel))
                                        .arg(runs.profile()->step().value)
                                  : "B",
                            "B ÷ A"});
  for (const Figure& figure : figures()) {
    const double before = figure.of(one).value_or(0);
    const double after = other ? figure.of(*other).value_or(0) : before;
    auto* row = new QTreeWidgetItem(
        counts_, {figure.name, figure.spell(one), other ? figure.spell(*other) : "",
                  before == after ? ""
                  : before == 0   ? "more"
                                  : "×" + QString::number(after / before, 'g', 3)});
    row->setForeground(3, (after > before) == figure.moreIsBetter ? theme.added : theme.removed);
    for (const int column : {1, 2, 3})
      row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  }
}

bool PairPane::eventFilter(QObject* watched, QEvent* event) {
  const auto& kept = cursor_.runs()->kept;
  if (event->type() != QEvent::Paint || !kept)
    return Pane::eventFilter(watched, event);
  const std::array histories{kept->history.get(), cursor_.runs()->history.get()};
  const int text = fontMetrics().height() + 4;
  const int width = (waves_->width() - 24) / 2;
  std::uint64_t longest = 1;
  for (const runs::WaveHistory* history : histories)
    longest = std::max<std::uint64_t>(longest, history ? history->size() : 0);
  QPainter painter(waves_);
  painter.fillRect(waves_->rect(), Theme::current().base);
  for (int side = 0; side < 2; ++side) {
    const int left = 8 + side * (width + 8);
    painter.setPen(Theme::current().dim);
    painter.drawText(QRect(left, 0, width, text), Qt::AlignCenter, side == 0 ? "A" : "B");
    if (const runs::WaveHistory* history = histories[side];
        history && width > 0 && waves_->height() > 2 * text)
      paintOverview(
          painter,
          {left, text, width,
           std::max<int>(std::uint64_t{history->size()} * (waves_->height() - text - 8) / longest,
                         1)},
          *history);
  }
  return true;
}

} // namespace lanescope::views
