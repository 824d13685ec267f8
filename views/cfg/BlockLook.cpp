#include "views/cfg/BlockLook.h"

#include "core/diff/Listing.h"
#include "core/explain/SourceMap.h"
#include "core/flow/ControlFlow.h"
#include "views/cfg/BlockSummary.h"
#include "views/common/Lettering.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"
#include "views/graph/Canvas.h"

#include <QRegularExpression>

namespace lanescope::views {
namespace {

using namespace trace;

constexpr double headHeight = 22;
constexpr double rowHeight = 16;
constexpr double padding = 8;
constexpr double markWidth = 12;
constexpr qsizetype longestRow = 52;
constexpr std::size_t mostRows = 16;

QFont rowFont() {
  QFont font = codeFont();
  font.setPixelSize(12);
  font.setHintingPreference(QFont::PreferNoHinting);
  return font;
}

QString spell(std::optional<Cost> cost) {
  return !cost ? "" : cost->known() ? compactNumber(cost->value) : "?";
}

/// As ranges, with lines that are close together in one.
QString spell(const std::set<int>& lines) {
  constexpr int widestGap = 3;
  std::vector<std::pair<int, int>> ranges;
  for (const int line : lines)
    if (ranges.empty() || line > ranges.back().second + widestGap)
      ranges.emplace_back(line, line);
    else
      ranges.back().second = line;
  QStringList parts;
  for (const auto& [first, last] : ranges)
    parts << QString::number(first) + (last > first ? "–" + QString::number(last) : "");
  return lines.empty() ? QString() : (lines.size() == 1 ? "line " : "lines ") + parts.join(',');
}

/// A long block keeps its ends, and whatever is at risk between them.
void shorten(BlockLook& block) {
  if (block.rows.size() <= mostRows)
    return;
  const auto middle = block.rows.begin() + mostRows / 2;
  const auto tail = block.rows.end() - mostRows / 3;
  const auto unwanted =
      std::remove_if(middle, tail, [](const BlockLook::Row& row) { return !row.atRisk; });
  const auto count = tail - unwanted;
  block.rows.insert(block.rows.erase(unwanted, tail), {QString("… %1 more").arg(count)});
}

void addDivergence(const Body& body, std::vector<BlockLook>& blocks) {
  const auto flow = std::make_shared<const flow::ControlFlow>(body);
  const auto isReal = [&](BlockIndex branch) {
    return !body.instructions[flow::terminatorOf(body.blocks[branch])].onlyCaution;
  };
  for (const BlockIndex branch : flow->branches()) {
    BlockLook& block = blocks[branch];
    if (!isReal(branch)) {
      block.remarks << "all lanes go one way, though LLVM cannot tell";
      continue;
    }
    block.divergentBranch = true;
    block.findRegion = [flow, branch] { return flow->regionOf({branch}); };
    block.reconvergence = flow->reconvergenceOf(branch);
    block.remarks << (block.reconvergence
                          ? "divergent branch, reconverges at " + blocks[*block.reconvergence].name
                          : "divergent branch, never reconverges");
  }
  for (std::size_t cycle = 0; cycle < body.cycles.size(); ++cycle)
    for (const BlockIndex entry : body.cycles[cycle].entries) {
      blocks[entry].headsCycle = true;
      blocks[entry].remarks.prepend(
          QString(body.cycles[cycle].entries.size() > 1 ? "enters an irreducible cycle"
                                                        : "heads a loop") +
          (std::ranges::any_of(flow->leaversOf(cycle), isReal) ? " with a divergent exit" : ""));
    }
}

} // namespace

std::vector<BlockLook> foldBlocks(const std::vector<BlockLook>& blocks, std::size_t centre,
                                  std::size_t room) {
  constexpr std::size_t groupsOnEachSide = 3;
  if (blocks.size() <= room)
    return blocks;
  const std::size_t first = std::min(centre - std::min(centre, room / 2), blocks.size() - room);
  std::vector<BlockLook> shown;
  std::vector<BlockIndex> places;
  for (std::size_t at = 0; at < blocks.size(); at = places.size()) {
    const std::size_t side = at < first ? first : blocks.size() - first - room;
    const std::size_t count =
        at >= first && at < first + room
            ? 1
            : std::min(side / groupsOnEachSide + 1, (at < first ? first : blocks.size()) - at);
    places.resize(at + count, static_cast<BlockIndex>(shown.size()));
    const auto members = std::span(blocks).subspan(at, count);
    if (count == 1) {
      shown.push_back(members[0]);
      continue;
    }
    BlockLook& group = shown.emplace_back(
        BlockLook{.name = "+ " + counted(std::ssize(members), "block"),
                  .instructions = {members[0].instructions.at(0)},
                  .remarks = {members.front().name.left(longestRow / 2) + " to " +
                                  members.back().name.left(longestRow / 2),
                              counted(std::ranges::count_if(members, &BlockLook::divergentBranch),
                                      "divergent branch")},
                  .folded = count});
    for (const BlockLook& member : members)
      for (const BlockLook::Way& way : member.ways)
        if (way.to < at || way.to >= at + count)
          group.ways.push_back({way.to});
  }
  const auto kept = std::make_shared<const std::vector<BlockIndex>>(places);
  for (BlockLook& block : shown) {
    std::set<std::size_t> reached;
    for (BlockLook::Way& way : std::exchange(block.ways, {}))
      if (reached.insert(places[way.to]).second)
        block.ways.push_back({places[way.to], way.label});
    block.foundRegion.reset();
    if (block.findRegion)
      block.findRegion = [unfolded = block.findRegion, kept] {
        std::vector<BlockIndex> region = unfolded();
        for (BlockIndex& inside : region)
          inside = kept->at(inside);
        return region;
      };
    if (const auto join = block.reconvergence)
      block.reconvergence = places[*join];
  }
  return shown;
}

std::vector<BlockLook> lookOfBlocks(const Trace& trace, explain::Snapshot at,
                                    const explain::SourceMap& source) {
  std::vector<BlockLook> blocks;
  if (!trace.versionAt(at.function, at.step))
    return blocks;
  const Body body = explain::DerivedFacts(trace, at.step).bodyOf(at.function);
  if (std::ranges::count(body.blocks, 0U, &Block::instructionCount) > 0)
    return blocks; // A pass has broken it.
  diff::Listing lines = diff::listFunction(trace, at, body);
  std::erase_if(lines,
                [](const diff::Line& line) { return line.kind != diff::Line::Kind::Instruction; });
  const bool llvm = body.language == Language::Llvm;
  for (const Block& described : body.blocks) {
    const bool labelled = body.language == Language::Mlir && described.name.starts_with("bb");
    BlockLook& block =
        blocks.emplace_back(BlockLook{.name = (llvm       ? "%"
                                               : labelled ? "^"
                                                          : "") +
                                              oneLine(described.name),
                                      .underDivergentControl = described.underDivergentControl});
    std::optional<Cost> total;
    std::set<int> sourceLines;
    for (std::uint32_t i = described.firstInstruction;
         i < described.firstInstruction + described.instructionCount; ++i)
      if (const int line = source.lineOf(lines[i].instruction, body.instructions.at(i));
          line > 0 && !source.onlyCloses(line))
        sourceLines.insert(line);
    block.lines = spell(sourceLines);
    for (const diff::Line& line :
         std::span(lines).subspan(described.firstInstruction, described.instructionCount)) {
      const QString text = qt(line.text).simplified();
      const auto cost =
          line.costs ? std::optional((*line.costs)[CostKind::Throughput]) : std::nullopt;
      if (cost)
        total = total.value_or(Cost{Cost::State::Known}) += *cost;
      block.instructions.push_back(line.instruction);
      block.rows.push_back({text.size() > longestRow ? text.left(longestRow - 1) + "…" : text,
                            spell(cost), line.instruction, line.uniformity == Uniformity::Divergent,
                            line.convergent && line.underDivergentControl, line.onlyCaution});
    }
    block.cost = total ? (llvm ? "thr " : "derived thr ") + spell(total) : "";

    static const QRegularExpression twoWays(R"(^br |^\S*cond_br |\bscf\.if )");
    const auto& successors = described.successors;
    const bool conditional = successors.size() == 2 && block.rows.back().text.contains(twoWays);
    for (std::size_t way = 0; way < successors.size(); ++way)
      if (std::ranges::count(block.ways, successors[way], &BlockLook::Way::to) == 0)
        block.ways.push_back({successors[way], !conditional ? "" : way == 0 ? "true" : "false"});
    if (std::ranges::any_of(block.rows, &BlockLook::Row::atRisk))
      block.remarks << "convergent call under divergent control";
    shorten(block);
  }
  addDivergence(body, blocks);
  return blocks;
}

std::optional<std::size_t> homeOf(const std::vector<BlockLook>& blocks,
                                  trace::InstructionId instruction) {
  const auto found = std::ranges::find_if(blocks, [&](const BlockLook& block) {
    return std::ranges::count(block.instructions, instruction) > 0;
  });
  return found == blocks.end() ? std::nullopt
                               : std::optional(static_cast<std::size_t>(found - blocks.begin()));
}

BlockEmphasis emphasisOf(const std::vector<BlockLook>& blocks, std::size_t block,
                         std::optional<std::size_t> selected) {
  if (!selected)
    return {};
  const BlockLook& branch = blocks[*selected];
  if (!branch.foundRegion)
    branch.foundRegion = branch.findRegion ? branch.findRegion() : std::vector<BlockIndex>();
  return {block == *selected, std::ranges::binary_search(*branch.foundRegion, block),
          branch.reconvergence == block};
}

layout::Graph measureBlocks(const std::vector<BlockLook>& blocks) {
  const QFontMetricsF code(rowFont());
  const QFontMetricsF bold(graphFont(13, true));
  const QFontMetricsF small(graphFont(11));
  layout::Graph graph;
  for (const BlockLook& block : blocks) {
    double width = bold.horizontalAdvance(block.name.left(longestRow) + "    " +
                                          block.lines.left(longestRow / 2) + "  " + block.cost);
    for (const BlockLook::Row& row : block.rows)
      width = std::max(width, markWidth + code.horizontalAdvance(row.text + "  " + row.cost));
    for (const QString& remark : block.remarks)
      width = std::max(width, small.horizontalAdvance(remark));
    for (const BlockLook::Way& way : block.ways)
      graph.edges.push_back({graph.nodes.size(), way.to});
    graph.nodes.push_back(
        {std::ceil(width + 2 * padding),
         headHeight + 6 +
             rowHeight * static_cast<double>(std::ssize(block.rows) + block.remarks.size())});
  }
  return graph;
}

const BlockLook::Row* rowAt(const BlockLook& block, double y) {
  const auto row = static_cast<std::size_t>(std::max(y - headHeight - 3, 0.0) / rowHeight);
  return y > headHeight && row < block.rows.size() && block.rows[row].instruction.valid()
             ? &block.rows[row]
             : nullptr;
}

void paintBlock(QPainter& painter, const QRectF& box, const BlockLook& block,
                BlockEmphasis emphasis, const Cursor& cursor, bool asSummary) {
  const Theme& theme = Theme::current();
  const auto measure = cursor.colouring().measure;
  const runs::Profile* const profile =
      measure && block.folded == 0 && cursor.runs()->step == cursor.step() ? cursor.runs().profile()
                                                                           : nullptr;
  const runs::Tally* const tally = profile ? profile->ofBlock(block.instructions.at(0)) : nullptr;
  const QColor heat =
      tally && measure ? heatColour(profile->heatOf(*tally, *measure, runs::Profile::Level::Block))
                       : theme.base;
  if (asSummary) {
    QPen pen(emphasis.selected      ? theme.accent
             : emphasis.reconverges ? theme.added
             : emphasis.inRegion    ? theme.divergent
                                    : theme.tint(theme.dim, 0.7),
             emphasis.selected || emphasis.reconverges || emphasis.inRegion ? 2 : 1);
    pen.setCosmetic(true);
    painter.setPen(pen);
    painter.setBrush(profile                       ? heat
                     : block.underDivergentControl ? theme.tint(theme.divergent, 0.2)
                                                   : theme.tint(theme.dim, 0.1));
    painter.drawRoundedRect(box, 6, 6);
    return paintSummary(painter, box, block);
  }
  painter.save();
  if (emphasis.selected || emphasis.inRegion || emphasis.reconverges) {
    painter.setPen(emphasis.selected ? QPen(theme.accent, 2.5)
                                     : QPen(emphasis.inRegion ? theme.divergent : theme.added, 2.5,
                                            emphasis.inRegion ? Qt::DashLine : Qt::SolidLine));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(box.adjusted(-3.5, -3.5, 3.5, 3.5), 7, 7);
  }
  painter.setPen(QPen(theme.tint(theme.dim, 0.7), 1));
  painter.setBrush(theme.base);
  painter.drawRoundedRect(box, 4, 4);
  painter.fillRect(QRectF(box.left() + 1, box.top() + 1, box.width() - 2, headHeight - 1),
                   profile                       ? heat
                   : block.underDivergentControl ? theme.tint(theme.divergent, 0.2)
                                                 : theme.tint(theme.dim, 0.14));
  QRectF line(box.left() + padding, box.top(), box.width() - 2 * padding, headHeight);
  const auto write = [&](const QString& text, Qt::Alignment side, const QFont& font,
                         const QColor& colour) {
    painter.setFont(font);
    painter.setPen(colour);
    letter(painter, line, side, text);
  };
  write(block.name.left(longestRow), Qt::AlignLeft, graphFont(13, true),
        block.folded > 0 ? theme.accent : theme.text);
  const double nameWidth = letteredWidth(painter, block.name.left(longestRow)) + padding;
  line.translate(nameWidth, 0);
  write(block.lines.left(longestRow / 2), Qt::AlignLeft, graphFont(11), theme.dim);
  line.translate(-nameWidth, 0);
  write(!profile || !measure ? block.cost
        : tally              ? amountOf(*profile, tally, *measure)
                             : "not run",
        Qt::AlignRight, graphFont(11, tally != nullptr), tally ? theme.text : theme.dim);

  const QFont code = rowFont();
  line = QRectF(line.left(), line.bottom() + 3, line.width(), rowHeight);
  for (const BlockLook::Row& row : block.rows) {
    const bool selected = row.instruction.valid() && row.instruction == cursor.value().instruction;
    const bool evidence = cursor.evidence().values.contains({row.instruction});
    if (selected || evidence || row.atRisk)
      painter.fillRect(line.adjusted(1 - padding, 0, padding - 1, 0),
                       theme.tint(selected   ? theme.accent
                                  : evidence ? theme.changed
                                             : theme.convergent,
                                  0.2));
    painter.setPen(row.onlyCaution ? QPen(theme.divergent, 1) : Qt::NoPen);
    painter.setBrush(row.onlyCaution ? Qt::NoBrush : QBrush(theme.divergent));
    if (row.divergent)
      painter.drawEllipse(QPointF(line.left() + 3, line.center().y()), 3, 3);
    write(profile && measure
              ? (*measure == runs::Measure::Executions || *measure == runs::Measure::LaneUse
                     ? ""
                     : amountOf(*profile, profile->ofInstruction(row.instruction), *measure))
              : row.cost,
          Qt::AlignRight, code, theme.dim);
    line.translate(markWidth, 0);
    write(row.text, Qt::AlignLeft, code, row.instruction.valid() ? theme.text : theme.dim);
    line.translate(-markWidth, rowHeight);
  }
  for (const QString& remark : block.remarks) {
    write(remark, Qt::AlignLeft, graphFont(11),
          remark.startsWith("convergent") ? theme.convergent
          : remark.contains("divergent")  ? theme.divergent
                                          : theme.dim);
    line.translate(0, rowHeight);
  }
  painter.restore();
}

} // namespace lanescope::views
