#include "app/Shares.h"

#include <QDataStream>

namespace lanescope::app {
namespace {

struct Splitter {
  QList<int> sizes;
  bool horizontal = false;
};

/// Reads what QSplitter::saveState wrote.
std::optional<Splitter> splitter(const QSettings& settings, const QString& name, int parts) {
  QDataStream state(settings.value("layout/" + name).toByteArray());
  state.setVersion(QDataStream::Qt_5_0);
  qint32 marker = 0;
  qint32 version = 0;
  qint32 handleWidth = 0;
  qint32 orientation = 0;
  bool collapsible = false;
  bool opaque = false;
  QList<int> sizes;
  state >> marker >> version >> sizes >> collapsible >> handleWidth >> opaque >> orientation;
  if (state.status() != QDataStream::Ok || sizes.size() != parts)
    return std::nullopt;
  for (int& size : sizes)
    size = std::max(size, 1);
  return Splitter{sizes, orientation == Qt::Horizontal};
}

} // namespace

std::optional<Shares> sharesOfSplitters(const QSettings& settings) {
  const auto columns = splitter(settings, "columns", 2);
  const auto side = splitter(settings, "side", 4);
  const auto centre = splitter(settings, "centre", 2);
  const auto top = splitter(settings, "top", 2);
  if (!columns || !side || !centre || !top)
    return std::nullopt;
  return Shares{columns->sizes.first(), side->sizes, centre->sizes, top->sizes, centre->horizontal};
}

} // namespace lanescope::app
