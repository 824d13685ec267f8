#include "views/lanes/LanesPane.h"

#include "core/job/Slots.h"
#include "views/common/Icons.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QAction>
#include <QLabel>
#include <QLocale>
#include <QMouseEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QToolButton>
#include <bit>

namespace lanescope::views {
namespace {

/// The whole history, with a frame around what is in sight. Dragging it scrolls.
class Overview : public QWidget {
public:
  Overview(const Cursor& cursor, LanesView& view) : cursor_(cursor), view_(view) {
    setObjectName("Whole wave");
    setAccessibleName("Whole wave");
    setToolTip("All that the wave ran");
    job::listen(&view, &LanesView::scrolled, this, [this] { update(); });
  }

protected:
  void paintEvent(QPaintEvent*) override {
    const auto& history = cursor_.runs()->history;
    const Theme& theme = Theme::current();
    const auto [first, end] = view_.rowsInSight();
    if (!history || height() < 8 || end - first >= history->size())
      return;
    const QRect box = rect().adjusted(2, 2, -2, -2);
    if (drawn_.lock() != history || picture_.size() != box.size() ||
        std::exchange(wasDark_, theme.dark) != theme.dark) {
      drawn_ = history;
      picture_ = QPixmap(box.size());
      QPainter painter(&picture_);
      paintOverview(painter, picture_.rect(), *history);
    }
    QPainter painter(this);
    painter.drawPixmap(box, picture_);
    const double scale = static_cast<double>(box.height()) / history->size();
    painter.setPen(QPen(theme.text, 1.5));
    painter.drawRect(
        QRectF(1, box.top() + scale * first, width() - 2, std::max(scale * (end - first), 2.0)));
  }

  void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }

  void mouseMoveEvent(QMouseEvent* event) override {
    if (const auto& history = cursor_.runs()->history)
      view_.centreOn(static_cast<runs::Row>(std::clamp(event->position().y() / height(), 0.0, 1.0) *
                                            (history->size() - 1)));
  }

private:
  const Cursor& cursor_;
  LanesView& view_;
  std::weak_ptr<const runs::WaveHistory> drawn_;
  QPixmap picture_;
  bool wasDark_ = false;
};

} // namespace

LanesPane::LanesPane(Cursor& cursor)
    : Pane(cursor, "Lanes"), view_(new LanesView(cursor)),
      instructions_(
          makeToggle("IR", "A strip for each instruction, and not for each source line")) {
  QHBoxLayout* header = addHeader();
  addStepping(*header);
  header->addWidget(status_, 1);
  instructions_->setObjectName("By instruction");
  header->addWidget(instructions_);
  for (const auto& [name, picture, direction] :
       {std::tuple("Thinner strips (−)", "zoom-out", -1), {"Thicker strips (+)", "zoom-in", 1}}) {
    QToolButton* button = makeButton(name, name, picture);
    job::listen(button, &QToolButton::clicked, view_, [this, by = direction] { view_->zoom(by); });
    header->addWidget(button);
  }
  auto* body = new QWidget;
  auto* row = new QHBoxLayout(body);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(makeSide());
  row->addWidget(view_, 1);
  addBody(body);
  setFocusProxy(view_);

  Runs& runs = cursor.runs();
  for (const auto signal : {&Runs::listed, &Runs::chosen, &Runs::profiled, &Runs::waveChanged})
    job::listen(&runs, signal, this, &LanesPane::invalidate);
  job::listen(&runs, &Runs::stepped, this, &LanesPane::showMoment);
  job::listen(instructions_, &QToolButton::toggled, this, &LanesPane::invalidate);
  job::listen(blocks_, &Picker::picked, this,
              [&runs](launch::Dims block) { runs.chooseWave({block, runs->wave.rank}); });
  job::listen(waves_, &Picker::picked, this,
              [&runs](launch::Dims wave) { runs.chooseWave({runs->wave.block, wave[0]}); });
}

bool LanesPane::isByLine() const {
  return hasLines(cursor_) && !instructions_->isChecked();
}

void LanesPane::addStepping(QHBoxLayout& header) {
  for (const auto& [name, picture, keys, direction, byLine] :
       {std::tuple("Back a Line", "line-back", "Shift+F10", -1, true),
        {"Back an Instruction", "step-back", "Shift+F7", -1, false},
        {"On an Instruction", "step-on", "F7", 1, false},
        {"On a Line", "line-on", "F10", 1, true}}) {
    auto* action = new QAction(icon(picture), name, this);
    action->setObjectName(name);
    action->setShortcut(QKeySequence(keys));
    action->setToolTip(QString("%1 (%2)").arg(name, keys));
    action->setEnabled(false);
    job::listen(action, &QAction::triggered, this, [this, by = direction, lines = byLine] {
      if (!lines)
        instructions_->setChecked(true);
      cursor_.runs().stepBy(by, lines);
    });
    job::listen(&cursor_.runs(), &Runs::waveChanged, action,
                [this, action] { action->setEnabled(cursor_.runs()->history != nullptr); });
    QToolButton* button = makeButton(name, {});
    button->setDefaultAction(action);
    header.addWidget(button);
    stepping_ << action;
  }
}

QWidget* LanesPane::makeSide() {
  auto* side = new QWidget;
  side->setFixedWidth(fontMetrics().horizontalAdvance('0') * 11);
  auto* column = new QVBoxLayout(side);
  column->setContentsMargins(6, 2, 4, 4);
  column->setSpacing(1);
  overview_ = new Overview(cursor_, *view_);
  for (QWidget* part : std::initializer_list<QWidget*>{blockName_, blocks_, waveName_, waves_})
    column->addWidget(part);
  for (QLabel* name : {blockName_, waveName_})
    name->setFont(scaledFont(0.85));
  column->addSpacing(6);
  column->addWidget(overview_, 1);
  return side;
}

void LanesPane::refresh() {
  const Runs& runs = cursor_.runs();
  instructions_->setVisible(hasLines(cursor_));
  view_->setPlaceholder(!runs->obstacle.isEmpty() ? "There are no lanes to show: " + runs->obstacle
                        : runs.launch() || !runs->activity.isEmpty()
                            ? "Simulating…"
                            : "Run (F5) shows here what each lane of a wave does");
  view_->load(isByLine());
  showChoice();
  showMoment();
}

void LanesPane::showChoice() {
  const Runs& runs = cursor_.runs();
  const runs::Launch* launch = runs.launch();
  for (QWidget* part : std::initializer_list<QWidget*>{blockName_, blocks_, waveName_, waves_})
    part->setVisible(launch != nullptr);
  if (!launch)
    return;
  const auto [block, rank] = runs->wave;
  Picker::Contents blocks{launch->shape.grid, launch->shape.cluster.value_or(launch::Dims{1, 1, 1}),
                          block};
  Picker::Contents waves{.dims = {runs::wavesInBlock(*launch), 1, 1}, .picked = {rank, 0, 0}};
  for (const launch::Finding& finding :
       (runs.profile() ? runs.profile()->launch() : *launch).findings)
    if (blocks.faulty.insert(finding.at.block); finding.at.block == block)
      waves.faulty.insert({runs::waveOf(finding.at, *launch).first.rank, 0, 0});
  blockName_->setText(
      "Block " +
      (launch::volumeOf(blocks.dims) > blocks.dims[0]
           ? qt(launch::spell(block)).remove(QRegularExpression(blocks.dims[2] > 1 ? "$" : ",0$"))
           : QString::number(block[0])));
  waveName_->setText("Wave " + QString::number(rank));
  blocks_->present(std::move(blocks));
  waves_->present(std::move(waves));
}

void LanesPane::showMoment() {
  const Runs& runs = cursor_.runs();
  const auto& history = runs->history;
  const QLocale english(QLocale::English);
  status_->setText(!history ? QString()
                   : runs->isHistoryStale
                       ? "simulating…"
                       : QString("%1, simulated: %2 of %3%4 · %5 active")
                             .arg(runs.launch() ? nameOfKernel(cursor_, runs.launch()->kernel) : "",
                                  english.toString(runs->row + 1),
                                  history->isCut() ? "the first " : "",
                                  english.toString(history->size()),
                                  counted(std::popcount(history->lanesAt(runs->row)), "lane")));
}

} // namespace lanescope::views
