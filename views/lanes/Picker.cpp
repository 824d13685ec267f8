#include "views/lanes/Picker.h"

#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QHelpEvent>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace lanescope::views {

using launch::Dims;

Picker::Picker(const QString& name) {
  setObjectName(name);
  setAccessibleName(name);
  setFocusPolicy(Qt::StrongFocus);
}

void Picker::present(Contents contents) {
  contents_ = std::move(contents);
  layOut();
}

void Picker::resizeEvent(QResizeEvent*) {
  layOut();
}

void Picker::layOut() {
  const std::uint64_t count = launch::volumeOf(contents_.dims);
  const std::uint64_t inCluster = contents_.cluster[0];
  columns_ =
      count > contents_.dims[0]
          ? contents_.dims[0]
          : std::min(count,
                     (std::max<std::uint64_t>(
                          std::bit_ceil(static_cast<std::uint64_t>(std::sqrt(1.5 * count))), 4) +
                      inCluster - 1) /
                         inCluster * inCluster);
  const double rows = std::ceil(static_cast<double>(count) / columns_);
  const double across = std::min((width() - 2.0) / columns_, fontMetrics().height() * 1.2);
  cell_ = {across, std::min(std::max(across, 4.0), (width() - 2.0) / rows)};
  setFixedHeight(qCeil(rows * cell_.height()) + 2);
  update();
}

QRectF Picker::boxOf(const Dims& place, unsigned across, unsigned down) const {
  const auto [row, column] =
      std::lldiv(static_cast<long long>(launch::rankOf(place, contents_.dims)),
                 static_cast<long long>(columns_));
  return {1 + column * cell_.width(), 1 + row * cell_.height(), across * cell_.width(),
          down * cell_.height()};
}

std::optional<Dims> Picker::placeAt(QPointF position) const {
  const auto column = static_cast<std::uint64_t>(std::max(position.x() - 1, 0.0) / cell_.width());
  const std::uint64_t rank =
      static_cast<std::uint64_t>(std::max(position.y() - 1, 0.0) / cell_.height()) * columns_ +
      column;
  return column < columns_ && rank < launch::volumeOf(contents_.dims)
             ? std::optional(launch::placeOf(rank, contents_.dims))
             : std::nullopt;
}

void Picker::paintEvent(QPaintEvent*) {
  const Theme& theme = Theme::current();
  const auto& [dims, cluster, picked, faulty] = contents_;
  const bool showsEach = std::min(cell_.width(), cell_.height()) >= 3;
  QPainter painter(this);
  const auto fill = [&](const Dims& place, const QColor& colour) {
    const QRectF box = boxOf(place);
    painter.fillRect(
        showsEach ? box.adjusted(0.5, 0.5, -0.5, -0.5)
                        .toRect()
                        .adjusted(0, 0, cell_.width() > 8 ? -1 : 0, cell_.height() > 8 ? -1 : 0)
                  : QRectF(box.center() - QPointF(2, 2), QSizeF(4, 4)).toRect(),
        colour);
  };
  if (!showsEach)
    painter.fillRect(QRectF(1, 1, columns_ * cell_.width(), height() - 2),
                     theme.tint(theme.dim, 0.25));
  for (std::uint64_t rank = 0; showsEach && rank < launch::volumeOf(dims); ++rank)
    fill(launch::placeOf(rank, dims), theme.tint(theme.dim, 0.25));
  for (const Dims& place : faulty)
    fill(place, theme.tint(theme.removed, 0.7));
  fill(picked, theme.accent);
  painter.setPen(theme.convergent);
  for (std::uint64_t rank = 0;
       launch::volumeOf(cluster) > 1 && rank < (showsEach ? launch::volumeOf(dims) : 0); ++rank)
    if (const Dims place = launch::placeOf(rank, dims);
        place[0] % cluster[0] == 0 && place[1] % cluster[1] == 0)
      painter.drawRect(boxOf(place, cluster[0], cluster[1]).toRect().adjusted(0, 0, -2, -2));
  painter.setPen(QPen(theme.text, 1, Qt::DotLine));
  if (hasFocus())
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
}

void Picker::mousePressEvent(QMouseEvent* event) {
  if (const auto place = placeAt(event->position()))
    Q_EMIT picked(*place);
}

void Picker::keyPressEvent(QKeyEvent* event) {
  const auto columns = static_cast<std::int64_t>(columns_);
  const auto count = static_cast<std::int64_t>(launch::volumeOf(contents_.dims));
  const std::map<int, std::int64_t> moves{{Qt::Key_Left, -1},     {Qt::Key_Right, 1},
                                          {Qt::Key_Up, -columns}, {Qt::Key_Down, columns},
                                          {Qt::Key_Home, -count}, {Qt::Key_End, count}};
  if (!moves.contains(event->key()))
    return QWidget::keyPressEvent(event);
  const auto rank = static_cast<std::int64_t>(launch::rankOf(contents_.picked, contents_.dims));
  Q_EMIT picked(launch::placeOf(
      std::clamp<std::int64_t>(rank + moves.at(event->key()), 0, count - 1), contents_.dims));
}

bool Picker::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip)
    return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const auto place = placeAt(help->pos());
  QToolTip::showText(help->globalPos(),
                     !place ? ""
                            : objectName() + ' ' +
                                  (launch::volumeOf(contents_.dims) > contents_.dims[0]
                                       ? qt(launch::spell(*place))
                                       : QString::number((*place)[0])),
                     this);
  return true;
}

} // namespace lanescope::views
