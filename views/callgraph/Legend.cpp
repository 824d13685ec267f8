#include "views/callgraph/Legend.h"

#include "core/job/Slots.h"
#include "views/calls/Colouring.h"
#include "views/calls/GraphScene.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

namespace lanescope::views {
namespace {

using Kind = explain::ClusterDims::Kind;

constexpr int legendWidth = 184;
constexpr double margin = 9;
constexpr double latticeHeight = 134;
constexpr double rowHeight = 16;
constexpr int keyRows = 12;
/// More sizes than this would not be legible; the last place then says how many are left.
constexpr std::size_t mostSizes = 3;

struct Element {
  QString text;
  QColor hue;
  QRectF box;
};

void paintLattice(QPainter& painter, const Cursor& cursor) {
  const Theme& theme = Theme::current();
  const auto element = [](const QString& text, const QColor& hue, double x, int level,
                          double width) {
    return Element{text, hue, {x - width / 2, 24.0 + 28 * level, width, 18}};
  };
  const double middle = legendWidth / 2.0;
  const double sizesLeft = 52;
  const double sizesWidth = legendWidth - margin - sizesLeft + 3;
  const Element top = element("unknown", theme.hueOf(Kind::Unknown, 0), middle, 0, 66);
  const Element none = element("none", theme.hueOf(Kind::None, 0), margin + 19, 1, 40);
  const Element variable =
      element("variable", theme.hueOf(Kind::Variable, 0), sizesLeft + sizesWidth / 2, 1, 62);
  const Element bottom = element("not reached yet", {}, middle, 3, 100);

  const std::vector<explain::ClusterDims>& sizes = cursor.computed().fixedSizes();
  const std::size_t places = std::clamp<std::size_t>(sizes.size(), 1, mostSizes);
  const double pitch = sizesWidth / static_cast<double>(places);
  std::vector<Element> elements{top, none, variable, bottom};
  std::vector<std::pair<QRectF, QRectF>> order{
      {top.box, none.box}, {top.box, variable.box}, {none.box, bottom.box}};
  for (std::size_t i = 0; i < places; ++i) {
    const bool rest = sizes.size() > places && i + 1 == places;
    const QString text = sizes.empty() ? "fixed x,y,z"
                         : rest        ? QString("+%1").arg(sizes.size() - i)
                                       : qt(sizes[i].spelling());
    elements.push_back(element(text, rest ? QColor() : theme.hueOf(Kind::Fixed, i),
                               sizesLeft + pitch * (static_cast<double>(i) + 0.5), 2,
                               std::min(pitch - 3, sizes.empty() ? 76.0 : 52.0)));
    order.insert(order.end(),
                 {{variable.box, elements.back().box}, {elements.back().box, bottom.box}});
  }

  painter.setPen(QPen(theme.tint(theme.dim, 0.7), 1));
  for (const auto& [upper, lower] : order) {
    const double x = std::clamp(upper.center().x(), lower.left() + 4, lower.right() - 4);
    painter.drawLine(QPointF(upper.center().x(), upper.bottom()),
                     QPointF(lower == bottom.box ? x : lower.center().x(), lower.top()));
  }
  painter.setFont(graphFont(11));
  for (const Element& each : elements) {
    painter.setPen(each.hue.isValid() ? QPen(each.hue, 1)
                                      : QPen(theme.tint(theme.dim, 0.5), 1, Qt::DotLine));
    painter.setBrush(each.hue.isValid() ? theme.tint(each.hue, 0.38) : theme.base);
    painter.drawRoundedRect(each.box, 5, 5);
    painter.setPen(each.hue.isValid() ? theme.text : theme.dim);
    painter.drawText(
        each.box, Qt::AlignCenter,
        painter.fontMetrics().elidedText(each.text, Qt::ElideRight, qRound(each.box.width())));
  }
}

void paintScale(QPainter& painter, const std::vector<Swatch>& swatches) {
  constexpr std::size_t mostSwatches = 5;
  const Theme& theme = Theme::current();
  painter.setFont(graphFont(11));
  QRectF box(margin, 24, legendWidth - 2 * margin, 18);
  for (std::size_t i = 0; i < std::min(swatches.size(), mostSwatches); ++i, box.translate(0, 21)) {
    const bool rest = swatches.size() > mostSwatches && i + 1 == mostSwatches;
    painter.setPen(QPen(rest ? theme.base : swatches[i].hue, 1));
    painter.setBrush(rest ? theme.base : theme.tint(swatches[i].hue, 0.38));
    painter.drawRoundedRect(box, 5, 5);
    painter.setPen(theme.text);
    painter.drawText(box, Qt::AlignCenter,
                     rest ? QString("%1 more").arg(swatches.size() - i)
                          : painter.fontMetrics().elidedText(swatches[i].text, Qt::ElideRight,
                                                             qRound(box.width()) - 6));
  }
}

void paintKey(QPainter& painter, bool mlir) {
  const Theme& theme = Theme::current();
  QPointF at(margin + 11, latticeHeight + rowHeight / 2);
  const auto caption = [&](const QString& text) {
    painter.setPen(theme.tint(theme.text, 0.8));
    painter.setFont(graphFont(11));
    painter.drawText(QRectF(at + QPointF(18, -rowHeight / 2), QSizeF(legendWidth, rowHeight)),
                     Qt::AlignVCenter, text);
    at.ry() += rowHeight;
  };
  const auto node = [&](NodeLook::Shape shape, NodeLook::Fate fate, const QString& text) {
    painter.save();
    painter.translate(at);
    painter.scale(0.65, 0.65);
    paintNode(painter, {-15, -7.5, 30, 15},
              {.hue = theme.hueOf(Kind::Unknown, 0), .shape = shape, .fate = fate}, false);
    painter.restore();
    caption(text);
  };
  const auto edge = [&](const EdgeLook& look, const QString& text) {
    QPainterPath line(at - QPointF(11, 0));
    line.lineTo(at + QPointF(5, 0));
    paintEdge(painter, line, at + QPointF(12, 0), look);
    caption(text);
  };

  node(NodeLook::Shape::Kernel, NodeLook::Fate::Same, "kernel or shader");
  node(NodeLook::Shape::Declaration, NodeLook::Fate::Same, "declaration");
  node(NodeLook::Shape::Function, NodeLook::Fate::Changed, "changed by this step");
  for (const Mark mark :
       {Mark::External, Mark::AddressTaken, Mark::Recursive, Mark::DivergentArguments,
        Mark::DivergentValues, Mark::DivergentBranches, Mark::Convergent}) {
    if (mlir && mark >= Mark::DivergentArguments && mark != Mark::Convergent)
      continue;
    paintMark(painter, at, mark);
    caption(meaningOf(mark));
  }
  if (mlir)
    edge({.launch = true}, "launch");
  else
    edge({.underDivergentControl = true}, "under divergent control");
  edge({.indirect = true}, "indirect call");
}

bool showsMlir(const Cursor& cursor) {
  return cursor.hasStep() && cursor.trace().step(cursor.step()).language == trace::Language::Mlir;
}

/// As scaleOf(), with the lattice as a plain list.
std::pair<QString, std::vector<Swatch>> flatScaleOf(const Cursor& cursor) {
  if (!cursor.colouring().isClusterDims())
    return scaleOf(cursor);
  const Theme& theme = Theme::current();
  std::vector<Swatch> swatches{{"unknown", theme.hueOf(Kind::Unknown, 0)},
                               {"none", theme.hueOf(Kind::None, 0)},
                               {"variable", theme.hueOf(Kind::Variable, 0)}};
  for (std::size_t i = 0; const explain::ClusterDims& size : cursor.computed().fixedSizes())
    swatches.push_back({qt(size.spelling()), theme.hueOf(Kind::Fixed, i++)});
  return {"Cluster dims", swatches};
}

} // namespace

Picture legendPicture(const Cursor& cursor) {
  return {QSize(legendWidth, qRound(latticeHeight + keyRows * rowHeight + margin / 2)),
          [&cursor](QPainter& painter) {
            painter.setPen(Theme::current().dim);
            painter.setFont(graphFont(11, true));
            if (cursor.colouring().isClusterDims()) {
              painter.drawText(QPointF(margin, 16),
                               cursor.playback() ? "Cluster dims: our replay" : "Cluster dims");
              paintLattice(painter, cursor);
            } else {
              const auto [title, swatches] = scaleOf(cursor);
              painter.drawText(QPointF(margin, 16), painter.fontMetrics().elidedText(
                                                        title, Qt::ElideLeft, legendWidth - 12));
              paintScale(painter, swatches);
            }
            paintKey(painter, showsMlir(cursor));
          }};
}

std::vector<KeyStrip::Entry> briefLegendOf(const Cursor& cursor, const std::set<Mark>& marks) {
  constexpr std::size_t mostSwatches = 8;
  const Theme& theme = Theme::current();
  const auto [title, swatches] = flatScaleOf(cursor);
  std::vector<KeyStrip::Entry> entries{{title}};
  for (const Swatch& swatch : std::span(swatches).first(std::min(swatches.size(), mostSwatches)))
    entries.push_back(KeyStrip::swatch(swatch.text, theme.tint(swatch.hue, 0.38)));
  for (const Mark mark : marks)
    entries.push_back(
        {meaningOf(mark), [mark](QPainter& painter, QPointF at) { paintMark(painter, at, mark); }});
  return entries;
}

Legend::Legend(const Cursor& cursor) : cursor_(cursor) {
  setObjectName("Legend");
  setFixedWidth(legendWidth);
  setToolTip(
      "Where callers disagree, a function gets the lowest value that lies above all of theirs.\n"
      "LLVM writes no attribute for either end, so both read as unknown.");
  for (const auto signal :
       {&Cursor::replaced, &Cursor::grew, &Cursor::moved, &Cursor::recoloured, &Cursor::lit})
    job::listen(&cursor, signal, this, [this] {
      if (isVisible() && contents() != painted_)
        update();
    });
}

Legend::Contents Legend::contents() const {
  return {flatScaleOf(cursor_), cursor_.playback().has_value(), showsMlir(cursor_)};
}

void Legend::paintEvent(QPaintEvent*) {
  painted_ = contents();
  const Theme& theme = Theme::current();
  const Picture picture = legendPicture(cursor_);
  QPainter painter(this);
  painter.fillRect(rect(), theme.base);
  painter.fillRect(0, 0, 1, height(), theme.tint(theme.rule, 0.6));
  painter.setRenderHint(QPainter::Antialiasing);
  const double scale = std::clamp(static_cast<double>(height()) / picture.size.height(), 0.65, 1.0);
  painter.translate(legendWidth * (1 - scale) / 2, 0);
  painter.scale(scale, scale);
  picture.paint(painter);
}

} // namespace lanescope::views
