#include "views/common/Icons.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>

namespace lanescope::views {
namespace {

class ThemedIcon : public QIconEngine {
public:
  ThemedIcon(QByteArray svg, QColor Theme::* colour) : svg_(std::move(svg)), colour_(colour) {}

  QIconEngine* clone() const override { return new ThemedIcon(svg_, colour_); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State) override {
    const Theme& theme = Theme::current();
    const QColor colour = mode == QIcon::Disabled ? theme.tint(theme.dim, 0.5) : theme.*colour_;
    QSvgRenderer(QByteArray(svg_).replace("currentColor", colour.name().toLatin1()))
        .render(painter, rect);
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap pixmap(size);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    paint(&painter, pixmap.rect(), mode, state);
    return pixmap;
  }

private:
  QByteArray svg_;
  QColor Theme::* colour_;
};

} // namespace

QIcon icon(const QString& name, QColor Theme::* colour) {
  QFile file(":/icons/" + name + ".svg");
  return file.open(QIODevice::ReadOnly) ? QIcon(new ThemedIcon(file.readAll(), colour)) : QIcon();
}

} // namespace lanescope::views
