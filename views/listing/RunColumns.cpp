// What a simulated launch did at each instruction.
#include "views/common/Lettering.h"
#include "views/common/Runs.h"
#include "views/common/Theme.h"
#include "views/listing/Columns.h"

#include <QPainter>

namespace lanescope::views {
namespace {

const runs::Tally* tallyOf(const Cell& cell) {
  return cell.observed.profile ? cell.observed.profile->ofInstruction(cell.line.instruction)
                               : nullptr;
}

class RunColumn : public Column {
public:
  Qt::Alignment alignment() const override { return Qt::AlignRight; }
  Rank rank() const override { return Rank::Detail; }
  bool tells(const diff::Line&) const override { return false; }
  int characters() const override { return 5; }

protected:
  void write(QPainter& painter, const QRect& box, const Cell& cell, const QColor& ink) const {
    painter.setPen(ink);
    letter(painter, box.adjusted(0, 0, -3, 0), Qt::AlignRight, text(cell));
  }
};

class SeenColumn : public RunColumn {
public:
  QString heading() const override { return "seen"; }
  QString meaning() const override {
    return "Simulated: how many lanes were active on average. ≠ says that they differed, and = "
           "that they never did";
  }
  bool shows(const Observation& observed) const override { return observed.isWanted; }

  bool warns(const Cell& cell) const override {
    const runs::Tally* const tally = tallyOf(cell);
    return tally && tally->differed;
  }

  QString text(const Cell& cell) const override {
    const runs::Tally* const tally = tallyOf(cell);
    if (!tally || tally->executions == 0)
      return cell.observed.profile && cell.line.instruction.valid() ? "– " : "";
    return QString::number(
               qRound(static_cast<double>(tally->counts.laneInstructions) / tally->executions)) +
           (tally->differed        ? "≠"
            : canDiffer(cell.line) ? "="
                                   : " ");
  }

  QString toolTip(const Cell& cell) const override {
    const runs::Tally* const tally = tallyOf(cell);
    return !tally ? (text(cell).isEmpty() ? "" : "No lane of this launch came here")
                  : describe(*cell.observed.profile, *tally) +
                        (tally->differed        ? "\nLanes differed here"
                         : canDiffer(cell.line) ? "\nLanes never differed here"
                                                : "");
  }

  void paint(QPainter& painter, const QRect& box, const Cell& cell) const override {
    const Theme& theme = Theme::current();
    if (const runs::Tally* const tally = tallyOf(cell)) {
      const double share =
          cell.observed.profile->amountOf(*tally, runs::Measure::LaneUse).value_or(0);
      painter.fillRect(QRectF(box.left() + 3, box.bottom() - 1, (box.width() - 5) * share, 1.5),
                       theme.tint(theme.accent, 0.55));
    }
    write(painter, box, cell,
          !warns(cell)                                         ? theme.dim
          : cell.line.uniformity == trace::Uniformity::Uniform ? theme.removed
                                                               : theme.divergent);
  }

private:
  static bool canDiffer(const diff::Line& line) {
    return !line.defines.empty() || line.text.starts_with("  br i1") ||
           line.text.starts_with("  switch");
  }
};

class MeasureColumn : public RunColumn {
public:
  explicit MeasureColumn(runs::Measure measure) : measure_(measure) {}

  QString heading() const override { return textOf(measure_).heading; }
  QString meaning() const override { return QString("Simulated: ") + textOf(measure_).meaning; }
  bool shows(const Observation& observed) const override {
    return observed.isWanted && observed.measure == measure_;
  }
  int characters() const override { return std::max<int>(heading().size(), 5); }

  QString text(const Cell& cell) const override {
    return tallyOf(cell) ? amountOf(*cell.observed.profile, tallyOf(cell), measure_) : "";
  }

  QString toolTip(const Cell& cell) const override {
    return tallyOf(cell) ? describe(*cell.observed.profile, *tallyOf(cell)) : "";
  }

  void paint(QPainter& painter, const QRect& box, const Cell& cell) const override {
    if (const runs::Tally* const tally = tallyOf(cell))
      painter.fillRect(box.adjusted(1, 0, 0, -1),
                       heatColour(cell.observed.profile->heatOf(
                           *tally, measure_, runs::Profile::Level::Instruction)));
    write(painter, box, cell, Theme::current().text);
  }

private:
  runs::Measure measure_;
};

} // namespace

std::vector<const Column*> runColumns() {
  using enum runs::Measure;
  static const SeenColumn seen;
  static const std::array measures{MeasureColumn(Executions), MeasureColumn(LaneUse),
                                   MeasureColumn(Sectors), MeasureColumn(Conflicts),
                                   MeasureColumn(Cost)};
  std::vector<const Column*> all{&seen};
  for (const MeasureColumn& each : measures)
    all.push_back(&each);
  return all;
}

} // namespace lanescope::views
