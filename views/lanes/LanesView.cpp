#include "views/lanes/LanesView.h"

#include "core/job/Slots.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QHelpEvent>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
#include <QWheelEvent>

namespace lanescope::views {

LanesView::LanesView(Cursor& cursor) : cursor_(cursor) {
  setObjectName("Lane picture");
  setAccessibleName("Lanes across, and what the wave ran down");
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  job::listen(&cursor.runs(), &Runs::stepped, this, &LanesView::reveal);
  job::listen(&cursor.runs(), &Runs::lanePicked, this, [this] { viewport()->update(); });
  job::listen(verticalScrollBar(), &QScrollBar::valueChanged, this, [this] { Q_EMIT scrolled(); });
}

int LanesView::stripHeight() const {
  return std::max(LanesLook::textHeight() >> zoomedOut_, 1);
}

int LanesView::presentStrip() const {
  return look_ ? look_->stripOf(std::min(cursor_.runs()->row, look_->history().size() - 1)) : 0;
}

int LanesView::presentY() const {
  return (presentStrip() - verticalScrollBar()->value()) * stripHeight();
}

void LanesView::fitRange(int y) {
  const int page = std::max((viewport()->height() - LanesLook::textHeight()) / stripHeight(), 1);
  QScrollBar& bar = *verticalScrollBar();
  bar.setPageStep(page);
  bar.setSingleStep(1 << zoomedOut_);
  bar.setRange(0, look_ ? std::max<int>(static_cast<int>(look_->strips()) - page, 0) : 0);
  bar.setValue(presentStrip() - y / stripHeight());
  viewport()->update();
  Q_EMIT scrolled();
}

void LanesView::load(bool byLine) {
  const bool isNew =
      !look_ || &look_->history() != cursor_.runs()->history.get() || look_->isByLine() != byLine;
  const int y =
      !isNew
          ? presentY()
          : std::clamp(lastY_, 0, std::max(viewport()->height() - 3 * LanesLook::textHeight(), 0));
  look_.reset();
  if (cursor_.runs()->history)
    look_.emplace(cursor_, byLine);
  fitRange(y);
}

void LanesView::setPlaceholder(const QString& text) {
  placeholder_ = text;
  viewport()->update();
}

void LanesView::zoom(int direction) {
  constexpr int furthest = 4;
  const int y = presentY();
  zoomedOut_ = std::clamp(zoomedOut_ - direction, 0, furthest);
  fitRange(std::clamp(y, 0, viewport()->height() / 2));
}

std::pair<runs::Row, runs::Row> LanesView::rowsInSight() const {
  if (!look_)
    return {};
  const std::size_t first =
      std::min<std::size_t>(verticalScrollBar()->value(), look_->strips() - 1);
  return {look_->firstRowOf(first),
          look_->lastRowOf(std::min(first + verticalScrollBar()->pageStep(), look_->strips()) - 1) +
              1};
}

void LanesView::centreOn(runs::Row row) {
  if (look_)
    verticalScrollBar()->setValue(static_cast<int>(look_->stripOf(row)) -
                                  verticalScrollBar()->pageStep() / 2);
}

void LanesView::reveal() {
  QScrollBar& bar = *verticalScrollBar();
  const int strip = presentStrip();
  const int spare = std::min(bar.pageStep() / 4, 2);
  const int top = std::clamp(bar.value(), strip - bar.pageStep() + 1 + spare,
                             std::max(strip - spare, strip - bar.pageStep() + 1 + spare));
  bar.setValue(std::abs(top - bar.value()) > 2 * spare + 1 ? strip - bar.pageStep() / 2 : top);
  lastY_ = presentY();
  viewport()->update();
}

void LanesView::resizeEvent(QResizeEvent*) {
  fitRange(presentY());
}

void LanesView::paintEvent(QPaintEvent*) {
  const Theme& theme = Theme::current();
  QPainter painter(viewport());
  painter.fillRect(viewport()->rect(), theme.base);
  if (!look_) {
    painter.setPen(theme.dim);
    painter.drawText(viewport()->rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     placeholder_);
    return;
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setOpacity(cursor_.runs()->isHistoryStale ? 0.45 : 1);
  const unsigned lane = cursor_.runs()->lane;
  const std::size_t present = presentStrip();
  lastY_ = presentY();
  QRect box(0, 0, viewport()->width(), LanesLook::textHeight());
  look_->paintHeading(painter, box, lane);
  box = {0, box.height(), box.width(), stripHeight()};
  for (std::size_t strip = verticalScrollBar()->value();
       strip < look_->strips() && box.top() < viewport()->height();
       ++strip, box.translate(0, box.height()))
    look_->paintStrip(painter, box, strip, strip == present ? std::optional(lane) : std::nullopt);
}

std::optional<std::size_t> LanesView::stripAt(QPoint position) const {
  const int y = position.y() - LanesLook::textHeight();
  const std::size_t strip = verticalScrollBar()->value() + y / stripHeight();
  return look_ && y >= 0 && strip < look_->strips() ? std::optional(strip) : std::nullopt;
}

std::optional<unsigned> LanesView::laneAt(QPoint position) const {
  const int x = position.x() - LanesLook::margin;
  if (!look_ || x < 0)
    return std::nullopt;
  const unsigned lane = x / look_->laneWidth(viewport()->width());
  return lane < look_->history().width() ? std::optional(lane) : std::nullopt;
}

void LanesView::mousePressEvent(QMouseEvent* event) {
  mouseMoveEvent(event);
}

void LanesView::mouseMoveEvent(QMouseEvent* event) {
  if (const auto lane = laneAt(event->pos()))
    cursor_.runs().pickLane(*lane);
  if (const auto strip = stripAt(event->pos()); strip && look_)
    cursor_.runs().moveTo(look_->lastRowOf(*strip), look_->isByLine());
}

void LanesView::keyPressEvent(QKeyEvent* event) {
  if (!look_ || event->modifiers().testFlag(Qt::AltModifier))
    return QAbstractScrollArea::keyPressEvent(event);
  const LanesLook& look = *look_;
  Runs& runs = cursor_.runs();
  const auto moveBy = [&](std::int64_t strips) {
    runs.moveTo(look.lastRowOf(std::clamp<std::int64_t>(
                    presentStrip() + strips, 0, static_cast<std::int64_t>(look.strips()) - 1)),
                look.isByLine());
  };
  const unsigned width = look.history().width();
  // clang-format off
  switch (event->key()) {
  case Qt::Key_Up: return moveBy(-1);
  case Qt::Key_Down: return moveBy(1);
  case Qt::Key_PageUp: return moveBy(-verticalScrollBar()->pageStep());
  case Qt::Key_PageDown: return moveBy(verticalScrollBar()->pageStep());
  case Qt::Key_Home: return moveBy(INT32_MIN);
  case Qt::Key_End: return moveBy(INT32_MAX);
  case Qt::Key_Left: return runs.pickLane((runs->lane + width - 1) % width);
  case Qt::Key_Right: return runs.pickLane((runs->lane + 1) % width);
  case Qt::Key_Plus: case Qt::Key_Equal: return zoom(1);
  case Qt::Key_Minus: return zoom(-1);
  default: return QAbstractScrollArea::keyPressEvent(event);
  }
  // clang-format on
}

void LanesView::wheelEvent(QWheelEvent* event) {
  if (event->modifiers().testFlag(Qt::ControlModifier) && event->angleDelta().y() != 0)
    zoom(event->angleDelta().y() > 0 ? 1 : -1);
  else
    QAbstractScrollArea::wheelEvent(event);
}

bool LanesView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip)
    return QAbstractScrollArea::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const auto strip = stripAt(help->pos());
  QToolTip::showText(help->globalPos(),
                     strip && look_ ? asToolTip(look_->describe(*strip, laneAt(help->pos()))) : "",
                     this);
  return true;
}

} // namespace lanescope::views
