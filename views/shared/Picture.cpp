#include "views/shared/Picture.h"

#include "views/shared/Theme.h"

#include <QBuffer>
#include <QFileInfo>
#include <QGuiApplication>
#include <QPdfWriter>
#include <QSaveFile>
#include <QScreen>
#include <QSvgGenerator>

namespace lanescope::views {
namespace {

/// Qt's rasteriser stops at this many pixels a side.
constexpr int largestSide = 32767;
constexpr qint64 mostPixels = 250'000'000;

QString formatOf(const QString& path) {
  return QFileInfo(path).suffix().toLower();
}

void paintOn(QPaintDevice& device, const Picture& picture) {
  QPainter painter(&device);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.fillRect(QRect(QPoint(), picture.size), Theme::current().base);
  picture.paint(painter);
}

} // namespace

bool canSave(const QString& path) {
  return QStringList{"svg", "png", "pdf"}.contains(formatOf(path));
}

QString save(const Picture& picture, const QString& path) {
  const QSize size = picture.size;
  // Text was measured for the screen, and must come out the same size.
  const int resolution = qRound(QGuiApplication::primaryScreen()->logicalDotsPerInch());
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  if (formatOf(path) == "svg") {
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(resolution);
    svg.setSize(size);
    svg.setViewBox(QRect(QPoint(), size));
    svg.setTitle("Lanescope");
    paintOn(svg, picture);
  } else if (formatOf(path) == "pdf") {
    QPdfWriter pdf(&buffer);
    pdf.setResolution(resolution);
    pdf.setPageSize(
        QPageSize(QSizeF(size) / resolution, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paintOn(pdf, picture);
  } else {
    const qreal ratio = qApp->devicePixelRatio();
    const QSize pixels = size * ratio;
    if (std::max(pixels.width(), pixels.height()) > largestSide ||
        qint64{pixels.width()} * pixels.height() > mostPixels)
      return QString("%1 by %2 pixels is too large for a PNG; use .svg")
          .arg(pixels.width())
          .arg(pixels.height());
    QImage image(pixels, QImage::Format_RGB32);
    image.setDevicePixelRatio(ratio);
    paintOn(image, picture);
    image.save(&buffer, "png");
  }
  return save(buffer.data(), path);
}

QString save(const QByteArray& bytes, const QString& path) {
  QSaveFile file(path);
  if (file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() && file.commit())
    return {};
  return QString("cannot write %1: %2").arg(path, file.errorString());
}

} // namespace lanescope::views
