#include "views/registers/PressureChart.h"

#include "core/explain/Naming.h"
#include "core/explain/Usage.h"
#include "core/flow/Cycles.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolTip>

namespace lanescope::views {
namespace {

using namespace trace;

constexpr double gap = 8;
constexpr double spillStrip = 9;

QColor hueOf(bool scalar) {
  return Theme::current().colourOf(scalar ? text::Token::Kind::ScalarRegister
                                          : text::Token::Kind::VectorRegister);
}

} // namespace

PressureChart::PressureChart() {
  setObjectName("Pressure chart");
  setAccessibleName("Live registers. Left and Right move, V and S go to the peaks");
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(160, 80);
}

void PressureChart::load(Body body, const Target& target, const QString& absence) {
  body_ = std::move(body);
  depths_ = flow::loopDepthsOf(body_);
  limits_ = target::vgprLimitsOf(target);
  peak_ = peakOf(body_);
  absence_ = absence;
  // Up to the next limit, so that the room that is left shows.
  top_ = mostOf(peak_.value_or(Registers()), {8, 8});
  if (const auto next =
          std::ranges::lower_bound(limits_, top_.vgprs, {}, &target::VgprLimit::vgprs);
      next != limits_.end() && next->vgprs < 3 * top_.vgprs)
    top_.vgprs = next->vgprs;
  marked_.clear();
  update();
}

void PressureChart::setMarked(std::vector<std::uint32_t> positions) {
  marked_ = std::move(positions);
  update();
}

std::uint32_t PressureChart::countAt(std::uint32_t position, bool scalar) const {
  const Registers live = body_.instructions.at(position).live.value_or(Registers());
  return scalar ? live.sgprs : live.vgprs;
}

QRectF PressureChart::plotOf(bool scalar) const {
  const QFontMetricsF metrics(scaledFont(0.85));
  const QRectF all = QRectF(rect()).adjusted(
      gap, metrics.height() + 4, -metrics.horizontalAdvance("000 · 00 waves") - gap, -gap);
  const double lower = all.height() / 5;
  return scalar ? QRectF(all.left(), all.bottom() - lower, all.width(), lower)
                : all.adjusted(0, 0, 0, -lower - spillStrip - metrics.height() - 4);
}

double PressureChart::xOf(double position) const {
  const QRectF plot = plotOf(false);
  return plot.left() + plot.width() * position / static_cast<double>(body_.instructions.size());
}

double PressureChart::yOf(double count, bool scalar) const {
  const QRectF plot = plotOf(scalar);
  return plot.bottom() - plot.height() * count / (scalar ? top_.sgprs : top_.vgprs);
}

QPointF PressureChart::pointOf(std::uint32_t position, bool scalar) const {
  return {xOf(position + 0.5), yOf(countAt(position, scalar), scalar)};
}

std::uint32_t PressureChart::positionAt(QPointF point) const {
  for (const bool scalar : {false, true})
    if (const std::uint32_t peak = explain::peakIn(body_, scalar);
        (pointOf(peak, scalar) - point).manhattanLength() < 2 * gap)
      return peak;
  const QRectF plot = plotOf(false);
  const auto count = static_cast<double>(body_.instructions.size());
  return static_cast<std::uint32_t>(
      std::clamp((point.x() - plot.left()) / plot.width() * count, 0.0, count - 1));
}

void PressureChart::paintLoopsAndSpills(QPainter& painter) const {
  const Theme& theme = Theme::current();
  const QRectF upper = plotOf(false);
  const double left = xOf(0);
  const double each = xOf(1) - left;
  for (std::size_t first = 0, end = 0; first < depths_.size(); first = end) {
    while (end < depths_.size() && depths_[end] == depths_[first])
      ++end;
    const QRectF band(left + each * static_cast<double>(first), upper.top(),
                      each * static_cast<double>(end - first), plotOf(true).bottom() - upper.top());
    painter.fillRect(band, theme.tint(theme.dim, std::min(0.09 * depths_[first], 0.3)));
    painter.setPen(theme.dim);
    if (depths_[first] > 0 && band.width() > 5 * gap)
      painter.drawText(QRectF(band.left(), upper.bottom() + spillStrip, band.width() - 4, 3 * gap),
                       Qt::AlignRight | Qt::AlignTop,
                       depths_[first] == 1 ? "loop" : QString("loop ×%1").arg(depths_[first]));
  }
  for (std::size_t i = 0; i < body_.instructions.size(); ++i)
    if (const Spill spill = body_.instructions[i].spill; spill != Spill::None)
      painter.fillRect(QRectF(left + each * static_cast<double>(i),
                              upper.bottom() + (spill == Spill::Store ? 1 : 1 + spillStrip / 2),
                              std::max(each, 1.0), spillStrip / 2 - 1),
                       spill == Spill::Store ? theme.removed : theme.changed);
  if (std::ranges::count(body_.instructions, Spill::None, &Instruction::spill) <
      std::ssize(depths_)) {
    painter.setPen(theme.removed);
    painter.drawText(QPointF(upper.right() + 5, upper.bottom() + spillStrip), "spills, reloads");
  }
}

void PressureChart::paintFile(QPainter& painter, bool scalar) const {
  const Theme& theme = Theme::current();
  const QRectF plot = plotOf(scalar);
  const auto count = static_cast<std::uint32_t>(body_.instructions.size());
  // The most of all that fall on one pixel.
  const auto together =
      static_cast<std::uint32_t>(std::max(count / std::max(plot.width(), 1.0), 1.0));
  QPolygonF outline;
  for (std::uint32_t first = 0; first < count; first += together) {
    std::uint32_t most = 0;
    const std::uint32_t end = std::min(first + together, count);
    for (std::uint32_t i = first; i < end; ++i)
      most = std::max(most, countAt(i, scalar));
    const double y = plot.bottom() - plot.height() * most / (scalar ? top_.sgprs : top_.vgprs);
    outline << QPointF(plot.left() + plot.width() * first / count, y)
            << QPointF(plot.left() + plot.width() * end / count, y);
  }
  QColor fill = hueOf(scalar);
  fill.setAlphaF(0.28F);
  painter.setPen(Qt::NoPen);
  painter.setBrush(fill);
  painter.drawPolygon(QPolygonF(outline) << plot.bottomRight() << plot.bottomLeft());
  painter.setPen(QPen(hueOf(scalar), 1));
  painter.drawPolyline(outline);

  const std::uint32_t peak = explain::peakIn(body_, scalar);
  const QPointF point = pointOf(peak, scalar);
  painter.setPen(QPen(theme.base, 1.5));
  painter.setBrush(hueOf(scalar));
  painter.setRenderHint(QPainter::Antialiasing); // All else is upright or level.
  painter.drawEllipse(point, 4, 4);
  painter.setRenderHint(QPainter::Antialiasing, false);
  const QString label = "peak " + counted(countAt(peak, scalar), scalar ? "SGPR" : "VGPR");
  const double wide = QFontMetricsF(scaledFont(0.85, true)).horizontalAdvance(label);
  painter.setFont(scaledFont(0.85, true));
  painter.setPen(hueOf(scalar));
  painter.drawText(
      QPointF(std::max(plot.left(), std::min(point.x() - wide / 2, plot.right() - wide)),
              point.y() - 7),
      label);
  painter.setFont(scaledFont(0.85));
}

void PressureChart::paintLimits(QPainter& painter) const {
  const Theme& theme = Theme::current();
  const QRectF plot = plotOf(false);
  const double line = painter.fontMetrics().height();
  const unsigned cap = body_.allowed ? body_.allowed->vgprs : 0;
  std::vector<double> labelled;
  const auto draw = [&](unsigned vgprs, const QString& text, bool isCap) {
    const double y = qRound(yOf(vgprs, false)) + 0.5;
    if (vgprs == 0 || vgprs > top_.vgprs)
      return;
    painter.setPen(isCap ? QPen(theme.removed, 1)
                         : QPen(theme.tint(theme.dim, 0.7), 1, Qt::DotLine));
    painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right() + 2, y));
    if (std::ranges::any_of(labelled, [&](double other) { return std::abs(other - y) < line - 2; }))
      return;
    labelled.push_back(y);
    painter.setPen(isCap ? theme.removed : theme.dim);
    painter.drawText(QRectF(plot.right() + 5, y - line / 2, width(), line), Qt::AlignVCenter,
                     QString("%1 · %2").arg(vgprs).arg(text));
  };
  draw(cap, "the cap", true);
  for (auto limit = limits_.rbegin(); limit != limits_.rend(); ++limit)
    if (limit->vgprs != cap)
      draw(limit->vgprs, counted(limit->waves, "wave"), false);
}

void PressureChart::paintEvent(QPaintEvent* /*event*/) {
  const Theme& theme = Theme::current();
  QPainter painter(this);
  painter.fillRect(rect(), theme.base);
  if (!peak_) {
    painter.setPen(theme.dim);
    return painter.drawText(rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap,
                            absence_);
  }
  painter.setFont(scaledFont(0.85));
  paintLoopsAndSpills(painter);
  const double top = plotOf(false).top();
  const double tall = plotOf(true).bottom() - top;
  const double each = xOf(1) - xOf(0);
  for (const std::uint32_t position : marked_)
    painter.fillRect(QRectF(xOf(position), top, std::max(each, 1.5), tall),
                     theme.tint(theme.accent, 0.6));
  paintLimits(painter);
  paintFile(painter, false);
  paintFile(painter, true);
}

void PressureChart::mousePressEvent(QMouseEvent* event) {
  if (peak_)
    Q_EMIT picked(positionAt(event->position()));
}

void PressureChart::keyPressEvent(QKeyEvent* event) {
  const int key = peak_ ? event->key() : 0;
  const std::uint32_t now = marked_.empty() ? 0 : marked_.front();
  if (key == Qt::Key_V || key == Qt::Key_S)
    Q_EMIT picked(explain::peakIn(body_, key == Qt::Key_S));
  else if (key == Qt::Key_Left && now > 0)
    Q_EMIT picked(now - 1);
  else if (key == Qt::Key_Right && now + 1 < body_.instructions.size())
    Q_EMIT picked(now + 1);
  else
    QWidget::keyPressEvent(event);
}

bool PressureChart::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip || !peak_)
    return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const std::uint32_t position = positionAt(help->pos());
  QToolTip::showText(help->globalPos(),
                     asToolTip(oneLine(explain::briefText(body_, position)) + '\n' +
                               counted(countAt(position, false), "VGPR") + " and " +
                               counted(countAt(position, true), "SGPR") + " live"),
                     this);
  return true;
}

} // namespace lanescope::views
