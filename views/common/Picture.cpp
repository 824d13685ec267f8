#include "views/common/Picture.h"

#include "views/common/Theme.h"

#include <QBuffer>
#include <QGuiApplication>
#include <QPdfWriter>
#include <QScreen>
#include <QSvgGenerator>

namespace lanescope::views {
namespace {

/// Qt's rasteriser stops at 32,767 pixels a side, so a longer picture is painted in tiles.
constexpr int tileSide = 30'000;
constexpr qint64 mostPixels = 250'000'000;

void paintOn(QPaintDevice& device, const Picture& picture, QPointF corner = {}) {
  QPainter painter(&device);
  painter.translate(-corner);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.fillRect(QRect(QPoint(), picture.size), Theme::current().base);
  picture.paint(painter);
}

} // namespace

QStringList pictureFormats() {
  return {"svg", "png", "pdf"};
}

QByteArray encode(const Picture& picture, const QString& format) {
  const QSize size = picture.size;
  // Text was measured for the screen, and must come out the same size.
  const int resolution = qRound(QGuiApplication::primaryScreen()->logicalDotsPerInch());
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  if (format == "svg") {
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(resolution);
    svg.setSize(size);
    svg.setViewBox(QRect(QPoint(), size));
    svg.setTitle("Lanescope");
    paintOn(svg, picture);
  } else if (format == "pdf") {
    QPdfWriter pdf(&buffer);
    pdf.setResolution(resolution);
    pdf.setPageSize(
        QPageSize(QSizeF(size) / resolution, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paintOn(pdf, picture);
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
    image.save(&buffer, "png");
  }
  return buffer.data();
}

} // namespace lanescope::views
