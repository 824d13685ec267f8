// Something that can paint itself at its natural size, and its way into an image or document file.
#pragma once

#include <QPainter>
#include <functional>

namespace lanescope::views {

struct Picture {
  QSize size;
  std::function<void(QPainter&)> paint;
};

/// Whether save() knows the format that the file's suffix names: svg, png or pdf.
bool canSave(const QString& path);

/// Returns why it failed, or nothing. A failure leaves an existing file as it was.
QString save(const Picture& picture, const QString& path);
QString save(const QByteArray& bytes, const QString& path);

} // namespace lanescope::views
