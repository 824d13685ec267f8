#include "views/common/Picture.h"

#include "views/common/Theme.h"

#include <QBuffer>
#include <QGuiApplication>
#include <QPdfWriter>
#include <QScreen>
#include <QSvgGenerator>
#include <span>

namespace lanescope::views {
namespace {

/// Qt's rasteriser stops at 32,767 pixels a side, so a longer picture is painted in tiles.
constexpr int tileSide = 30'000;
constexpr qint64 mostPixels = 250'000'000;
/// 13⅓ by 7½ inches, less a margin.
constexpr QSizeF slideInches(12.5, 6.9);
constexpr double metresInInch = 0.0254;

void paintWith(QPainter& painter, const Picture& picture) {
  painter.setRenderHint(QPainter::Antialiasing);
  painter.fillRect(QRect(QPoint(), picture.size), Theme::current().base);
  picture.paint(painter);
}

void paintOn(QPaintDevice& device, const Picture& picture, QPointF corner = {}) {
  QPainter painter(&device);
  painter.translate(-corner);
  paintWith(painter, picture);
}

} // namespace

QStringList pictureFormats() {
  return {"svg", "png", "pdf"};
}

Picture cropped(const Picture& picture) {
  constexpr int margin = 10;
  constexpr double longestProbe = 1600;
  const double scale =
      std::min(1.0, longestProbe / std::max({picture.size.width(), picture.size.height(), 1}));
  QImage probe((picture.size * scale).expandedTo({1, 1}), QImage::Format_RGB32);
  const int dotsPerMetre =
      qRound(QGuiApplication::primaryScreen()->logicalDotsPerInch() / metresInInch);
  probe.setDotsPerMeterX(dotsPerMetre);
  probe.setDotsPerMeterY(dotsPerMetre);
  paintOn(probe, {picture.size, [&](QPainter& painter) {
                    painter.scale(scale, scale);
                    picture.paint(painter);
                  }});
  const auto isInk = [blank = Theme::current().base.rgb()](QRgb pixel) { return pixel != blank; };
  QRect ink;
  for (int y = 0; y < probe.height(); ++y) {
    const std::span row(reinterpret_cast<const QRgb*>(probe.constScanLine(y)), probe.width());
    const auto first = static_cast<int>(std::ranges::find_if(row, isInk) - row.begin());
    const auto end = static_cast<int>(std::ranges::find_if(row.rbegin(), row.rend(), isInk).base() -
                                      row.begin());
    if (first < end)
      ink |= QRect(first, y, end - first, 1);
  }
  if (ink.isEmpty())
    return picture;
  const QRect kept =
      (QTransform::fromScale(1 / scale, 1 / scale).mapRect(ink) + (QMargins() + margin)) &
      QRect(QPoint(), picture.size);
  return {kept.size(), [corner = kept.topLeft(), paint = picture.paint](QPainter& painter) {
            painter.translate(-corner);
            paint(painter);
          }};
}

QByteArray encode(const Picture& picture, const QString& format) {
  const QSize size = picture.size;
  // Text was measured for the screen, and must come out the same size.
  const int resolution = qRound(QGuiApplication::primaryScreen()->logicalDotsPerInch());
  const double shrink = std::max({1.0, size.width() / (slideInches.width() * resolution),
                                  size.height() / (slideInches.height() * resolution)});
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  if (format == "svg") {
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(resolution);
    svg.setSize(size / shrink);
    svg.setViewBox(QRect(QPoint(), size));
    svg.setTitle("Lanescope");
    paintOn(svg, picture);
  } else if (format == "pdf") {
    QPdfWriter pdf(&buffer);
    pdf.setResolution(resolution);
    pdf.setPageSize(
        QPageSize(QSizeF(size) / resolution / shrink, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    QPainter painter(&pdf);
    painter.setViewport({QPoint(), size / shrink});
    painter.setWindow({QPoint(), size});
    paintWith(painter, picture);
  } else {
    const qreal ratio = qApp->devicePixelRatio();
    const QSize pixels = size * ratio;
    if (qint64{pixels.width()} * pixels.height() > mostPixels)
      throw std::runtime_error(QString("%1 by %2 pixels is too large for a PNG; use .svg")
                                   .arg(pixels.width())
                                   .arg(pixels.height())
                                   .toStdString());
    QImage image(pixels, QImage::Format_RGB32);
    image.setDevicePixelRatio(ratio);
    for (int y = 0; y < pixels.height(); y += tileSide)
      for (int x = 0; x < pixels.width(); x += tileSide) {
        QImage tile(image.scanLine(y) + x * sizeof(QRgb), std::min(tileSide, pixels.width() - x),
                    std::min(tileSide, pixels.height() - y), image.bytesPerLine(), image.format());
        tile.setDevicePixelRatio(ratio);
        paintOn(tile, picture, QPointF(x, y) / ratio);
      }
    image.setDotsPerMeterX(qRound(resolution * ratio * shrink / metresInInch));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    image.save(&buffer, "png");
  }
  return buffer.data();
}

} // namespace lanescope::views
