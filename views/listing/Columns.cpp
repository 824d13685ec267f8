#include "views/listing/Columns.h"

#include "views/common/Lettering.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QPainter>
#include <cmath>

namespace lanescope::views {
namespace {

using namespace trace;
using diff::Line;

/// Those of LLVM IR may be yet to come.
bool hasCosts(const Line& line) {
  return line.costs || (line.kind == Line::Kind::Signature && line.language == Language::Llvm);
}

class DivergenceColumn : public Column {
public:
  QString heading() const override { return "div"; }
  QString meaning() const override {
    return "LLVM's uniformity verdict, with * where that is only its caution. A bar marks blocks "
           "under divergent control";
  }
  Qt::Alignment alignment() const override { return Qt::AlignHCenter; }
  Rank rank() const override { return Rank::Everywhere; }
  bool tells(const Line& line) const override {
    return hasCosts(line) || line.uniformity != Uniformity::Unknown;
  }
  bool warns(const Cell& cell) const override {
    return cell.line.uniformity == Uniformity::Divergent && !cell.line.onlyCaution;
  }

  QString text(const Cell& cell) const override {
    const Line& line = cell.line;
    if (line.uniformity == Uniformity::Unknown)
      return line.kind == Line::Kind::Instruction && line.language == Language::Llvm ? "?" : "";
    if (!cell.divergenceApplies)
      return "–";
    return line.onlyCaution ? "div*" : line.uniformity == Uniformity::Divergent ? "div" : "uni";
  }

  QString toolTip(const Cell& cell) const override {
    if (cell.line.uniformity == Uniformity::Unknown)
      return cell.line.underDivergentControl
                 ? "Under divergent control: only some lanes may run this block"
                 : "";
    if (!cell.divergenceApplies)
      return "Divergence does not apply to this target";
    if (cell.line.onlyCaution)
      return "LLVM calls it divergent, but that is only its caution: no lane can differ here";
    return cell.line.uniformity == Uniformity::Divergent
               ? "Divergent: the lanes of a wave may differ here"
               : "Uniform: the same in all active lanes of a wave";
  }

  void paint(QPainter& painter, const QRect& box, const Cell& cell) const override {
    const Theme& theme = Theme::current();
    const Line& line = cell.line;
    const bool divergent = warns(cell);
    const QRectF pill = QRectF(box).adjusted(5.5, 2.5, -2.5, -1.5);
    const bool flipped = cell.before && cell.before->uniformity != line.uniformity;
    if (line.underDivergentControl)
      painter.fillRect(box.left() + 1, box.top(), 2, box.height(),
                       theme.tint(theme.divergent, 0.7));
    if (divergent || flipped) {
      painter.setPen(flipped ? QPen(theme.text, 1) : Qt::NoPen);
      painter.setBrush(divergent ? QBrush(theme.tint(theme.divergent, 0.2)) : Qt::NoBrush);
      painter.drawRoundedRect(pill, 3, 3);
    }
    QFont font = scaledFont(0.85, divergent);
    font.setItalic(line.language == Language::Mlir);
    painter.setFont(font);
    painter.setPen(divergent || line.onlyCaution ? theme.divergent
                                                 : theme.tint(theme.dim, flipped ? 1 : 0.7));
    letter(painter, pill, Qt::AlignHCenter, text(cell));
  }
};

class CostColumn : public Column {
public:
  explicit CostColumn(CostKind kind) : kind_(kind) {}

  QString heading() const override { return textOf(kind_).heading; }
  QString meaning() const override { return textOf(kind_).meaning; }
  Qt::Alignment alignment() const override { return Qt::AlignRight; }
  Rank rank() const override { return kind_ == costKinds.front() ? Rank::Main : Rank::Detail; }
  bool tells(const Line& line) const override { return hasCosts(line); }

  QString text(const Cell& cell) const override {
    if (!cell.line.costs)
      return {};
    const Cost cost = (*cell.line.costs)[kind_];
    return cost.known()                         ? compactNumber(cost.value)
           : cost.state == Cost::State::Invalid ? "inv"
                                                : "?";
  }

  QString toolTip(const Cell& cell) const override {
    if (!cell.line.costs)
      return {};
    const auto spell = [](Cost cost) {
      return cost.known() ? QString::number(cost.value)
                          : QString(cost.state == Cost::State::Invalid ? "invalid" : "unknown");
    };
    const char* scope = cell.line.kind == Line::Kind::Label       ? "block "
                        : cell.line.kind == Line::Kind::Signature ? "function "
                                                                  : "";
    const Cost cost = (*cell.line.costs)[kind_];
    QString tip = QString("%1%2: %3").arg(scope, textOf(kind_).name, spell(cost));
    if (const auto old = costBefore(cell); old && *old != cost)
      tip += ", was " + spell(*old);
    return tip;
  }

  void paint(QPainter& painter, const QRect& box, const Cell& cell) const override {
    if (!cell.line.costs)
      return;
    const Theme& theme = Theme::current();
    const Cost cost = (*cell.line.costs)[kind_];
    const bool total = cell.line.kind != Line::Kind::Instruction;
    if (!total && cost.value > 0) {
      QColor heat = theme.cost;
      heat.setAlphaF(static_cast<float>(heatOf(cost, cell) * (theme.dark ? 0.5 : 0.6)));
      painter.fillRect(box.adjusted(1, 0, 0, -1), heat);
    }
    QFont font = painter.font();
    font.setBold(total);
    font.setItalic(cell.line.language == Language::Mlir);
    painter.setFont(font);
    painter.setPen(!cost.known()     ? theme.removed
                   : cost.value == 0 ? theme.tint(theme.dim, 0.7)
                                     : theme.text);
    const QString digits = text(cell);
    letter(painter, box.adjusted(0, 0, -3, 0), Qt::AlignRight, digits);

    const auto old = costBefore(cell);
    if (!old || old->value == cost.value || digits.size() > 3)
      return;
    const bool rose = cost.value > old->value;
    const QPointF centre(box.right() - 6 - letteredWidth(painter, digits),
                         QRectF(box).center().y());
    const double point = rose ? -2.5 : 2.5;
    painter.setPen(Qt::NoPen);
    painter.setBrush(rose ? theme.removed : theme.added);
    painter.drawPolygon(QPolygonF{
        {centre + QPointF(0, point), centre + QPointF(3, -point), centre + QPointF(-3, -point)}});
  }

private:
  std::optional<Cost> costBefore(const Cell& cell) const {
    if (!cell.before || !cell.before->costs)
      return std::nullopt;
    return (*cell.before->costs)[kind_];
  }

  /// How a cost compares with the heaviest instruction on show, from 0 to 1.
  double heatOf(Cost cost, const Cell& cell) const {
    // The floor keeps a function of cheap instructions from looking hot.
    constexpr double floor = 16;
    const double heaviest = std::max(static_cast<double>(cell.heaviest[kind_]), floor);
    return std::pow(std::clamp(static_cast<double>(cost.value) / heaviest, 0.0, 1.0), 0.75);
  }

  CostKind kind_;
};

} // namespace

std::span<const Column* const> factColumns() {
  static const DivergenceColumn divergence;
  static const std::vector<CostColumn> costs(costKinds.begin(), costKinds.end());
  static const std::vector<const Column*> all = [] {
    std::vector<const Column*> columns{&divergence};
    std::ranges::copy(runColumns(), std::back_inserter(columns));
    for (const CostColumn& cost : costs)
      columns.push_back(&cost);
    std::ranges::copy(machineColumns(), std::back_inserter(columns));
    return columns;
  }();
  return all;
}

} // namespace lanescope::views
