#include "views/lanes/ValuesPane.h"

#include "core/job/Slots.h"
#include "views/common/CellDelegate.h"
#include "views/common/ElidedLabel.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"
#include "views/waves/LanesLook.h"

#include <QHeaderView>
#include <QLabel>
#include <QScrollBar>
#include <QSet>
#include <QTableWidget>
#include <QTimer>
#include <QToolButton>

namespace lanescope::views {
namespace {

constexpr std::size_t mostRows = 32;

QString typeOf(const runs::LaneValues& held) {
  if (held.parts.empty())
    return {};
  const launch::Type type = held.parts[0].type;
  const QString one = held.isPointer ? "ptr" : qt(nameOf(launch::Element{type, true}));
  return held.parts.size() > 1 ? QString("%1×%2").arg(held.parts.size()).arg(one) : one;
}

} // namespace

ValuesPane::ValuesPane(Cursor& cursor)
    : Pane(cursor, "Values"), table_(new QTableWidget),
      hex_(makeToggle("Hex", "Show each value's bits")),
      all_(makeToggle("All values", "Also those that no variable of the source holds")),
      status_(new ElidedLabel("Values status", QPalette::PlaceholderText)) {
  QHBoxLayout* header = addHeader();
  header->addWidget(status_, 1);
  header->addWidget(all_);
  header->addWidget(hex_);
  table_->setObjectName("Lane values");
  table_->setAccessibleName("What each lane holds");
  table_->setFrameShape(QFrame::NoFrame);
  table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table_->setSelectionMode(QAbstractItemView::NoSelection);
  table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  table_->setTabKeyNavigation(false);
  table_->setWordWrap(false);
  table_->setItemDelegate(new CellDelegate(table_));
  table_->setShowGrid(false);
  table_->setAlternatingRowColors(true);
  for (QHeaderView* each : {table_->horizontalHeader(), table_->verticalHeader()}) {
    each->setMinimumSectionSize(1);
    each->setSectionResizeMode(QHeaderView::Fixed);
    each->setHighlightSections(false);
  }
  table_->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
  addBody(table_);

  Runs& runs = cursor.runs();
  // Queued, so that a step and the selection that follows it are shown at once.
  auto* soon = new QTimer(this);
  soon->setSingleShot(true);
  job::listen(soon, &QTimer::timeout, this, &ValuesPane::invalidate);
  for (const auto signal : {&Runs::waveChanged, &Runs::stepped, &Runs::lanePicked})
    job::listen(&runs, signal, soon, [soon] { soon->start(); });
  job::listen(&cursor, &Cursor::selected, soon, [soon] { soon->start(); });
  for (QToolButton* toggle : {hex_, all_})
    job::listen(toggle, &QToolButton::toggled, this, &ValuesPane::invalidate);
  job::listen(table_, &QTableWidget::currentCellChanged, this, [this](int, int lane) {
    if (lane >= 0 && table_->hasFocus() && !table_->signalsBlocked())
      cursor_.runs().pickLane(lane);
  });
}

std::vector<runs::SiteIndex> ValuesPane::sitesToShow() const {
  const runs::WaveHistory& history = *cursor_.runs()->history;
  const runs::Row now = cursor_.runs()->row;
  const runs::Site& present = history.site(history.siteAt(now));
  std::vector<runs::SiteIndex> sites;
  if (const auto selected = history.find(cursor_.function(), cursor_.value()))
    sites.push_back(*selected);
  const bool wantsAll = all_->isChecked() || !hasLines(cursor_);
  const auto isCell = [&](runs::SiteIndex index) {
    return history.site(index).text.find(" = alloca ") != std::string::npos;
  };
  // A store to a variable's cell says no more than the variable does.
  if (wantsAll || !present.name.empty() || std::ranges::none_of(present.operands, isCell))
    sites.push_back(history.siteAt(now));
  std::ranges::copy_if(present.operands, std::back_inserter(sites),
                       [&](runs::SiteIndex index) { return wantsAll || !isCell(index); });

  std::vector<std::pair<std::int64_t, runs::SiteIndex>> others;
  for (runs::SiteIndex index = 0; index < history.siteCount(); ++index)
    if (const runs::Site& site = history.site(index);
        site.function == present.function &&
        ((!site.variable.empty() && !isCell(index)) || (wantsAll && !site.name.empty())))
      if (const auto ran = history.lastRunOf(index, now); ran || !site.value.argument.empty())
        others.emplace_back(ran ? -std::int64_t{*ran} : 1, index);
  std::ranges::sort(others);
  std::set<std::string> variables;
  for (const auto& [time, index] : others)
    if (wantsAll || variables.insert(history.site(index).variable).second)
      sites.push_back(index);
  std::set<runs::SiteIndex> seen;
  std::erase_if(sites, [&](runs::SiteIndex index) {
    return seen.size() >= mostRows || !seen.insert(index).second;
  });
  return sites;
}

qsizetype ValuesPane::fillRow(int row, const runs::Site& site, const runs::LaneValues& held) {
  const Theme& theme = Theme::current();
  const runs::WaveHistory& history = *cursor_.runs()->history;
  const launch::Mask active = history.lanesAt(cursor_.runs()->row);
  QStringList cells;
  QSet<QString> distinct;
  for (unsigned lane = 0; lane < history.width(); ++lane) {
    cells << ((held.doubtful >> lane & 1) != 0 ? "?" : qt(held.spell(lane, hex_->isChecked())));
    if (!cells.back().isEmpty())
      distinct << cells.back();
  }
  const QString name = oneLine(!site.variable.empty() ? site.variable
                               : site.name.empty()    ? "stored"
                                                      : site.name);
  auto* heading = new QTableWidgetItem(
      table_->fontMetrics().elidedText(name, Qt::ElideMiddle,
                                       14 * table_->fontMetrics().averageCharWidth()) +
      "  " + typeOf(held));
  heading->setToolTip(asToolTip(joinLines(
      {oneLine(site.text),
       site.verdict == trace::Uniformity::Unknown || site.name.empty()
           ? ""
           : QString("LLVM calls it %1. Here the lanes %2")
                 .arg(site.verdict == trace::Uniformity::Uniform ? "uniform" : "divergent",
                      distinct.size() > 1 ? "differ" : "agree")})));
  table_->setVerticalHeaderItem(row, heading);

  qsizetype longest = 0;
  for (int lane = 0; lane < cells.size(); ++lane) {
    constexpr qsizetype shownOfPointer = 4;
    const QString text =
        held.isPointer && held.parts.size() == 1 && cells[lane].size() > shownOfPointer + 2
            ? "…" + cells[lane].right(shownOfPointer)
            : cells[lane];
    auto* cell = new QTableWidgetItem(text);
    cell->setTextAlignment(Qt::AlignVCenter | Qt::AlignRight);
    cell->setForeground(text == "?"                 ? theme.removed
                        : (active >> lane & 1) != 0 ? theme.text
                                                    : theme.tint(theme.dim, 0.75));
    cell->setToolTip(text == "?" ? "Nothing wrote it, it came from an absent lane, or it is poison"
                                 : asToolTip(cells[lane]));
    if (std::cmp_equal(lane, cursor_.runs()->lane))
      cell->setBackground(theme.tint(theme.accent, theme.dark ? 0.24 : 0.15));
    table_->setItem(row, lane, cell);
    longest = std::max(longest, text.size());
  }
  return longest;
}

void ValuesPane::refresh() {
  const auto& history = cursor_.runs()->history;
  const QSignalBlocker quiet(table_);
  const int scrolled = table_->horizontalScrollBar()->value();
  all_->setVisible(hasLines(cursor_));
  status_->setText(history ? "Simulated. Lanes that are not active are grey" : "");

  table_->setRowCount(0);
  table_->setColumnCount(history ? static_cast<int>(history->width()) : 0);
  if (!history)
    return;
  table_->setFont(codeFont());
  QStringList lanes;
  for (unsigned lane = 0; lane < history->width(); ++lane)
    lanes << QString::number(lane);
  table_->setHorizontalHeaderLabels(lanes);
  qsizetype longest = 2;
  for (const runs::SiteIndex site : sitesToShow())
    if (const runs::LaneValues held = history->valuesOf(site, cursor_.runs()->row);
        held.lanes != 0) {
      table_->insertRow(table_->rowCount());
      longest = std::max(longest, fillRow(table_->rowCount() - 1, history->site(site), held));
    }
  constexpr qsizetype widest = 24;
  table_->verticalHeader()->setDefaultSectionSize(table_->fontMetrics().height() + 3);
  table_->horizontalHeader()->setDefaultSectionSize(
      table_->fontMetrics().horizontalAdvance(QString(std::min(longest, widest), '0')) + 10);
  table_->doItemsLayout();
  table_->horizontalScrollBar()->setValue(scrolled);
  showLane();
}

void ValuesPane::showLane() {
  const QHeaderView& lanes = *table_->horizontalHeader();
  QScrollBar& bar = *table_->horizontalScrollBar();
  const int left = lanes.sectionPosition(static_cast<int>(cursor_.runs()->lane));
  if (left < bar.value() ||
      left + lanes.defaultSectionSize() > bar.value() + table_->viewport()->width())
    bar.setValue(left - table_->viewport()->width() / 2);
}

} // namespace lanescope::views
