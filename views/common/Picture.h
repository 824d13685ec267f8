// Something that can paint itself at its natural size, and its way into an image or document file.
#pragma once

#include <QPainter>
#include <QStringList>
#include <functional>

namespace lanescope::views {

struct Picture {
  QSize size;
  std::function<void(QPainter&)> paint;
};

/// The formats that encode() knows, as files' suffixes.
QStringList pictureFormats();

/// Without the blank around it, but for a narrow margin.
Picture cropped(const Picture& picture);

/// As a file's bytes, which state a size that fits a slide. On any thread. Throws
/// std::runtime_error if it is too large for the format.
QByteArray encode(const Picture& picture, const QString& format);

} // namespace lanescope::views
