#include "views/report/CostTable.h"

#include "core/diff/Listing.h"
#include "core/explain/UsersCode.h"
#include "core/text/Lines.h"
#include "views/common/Text.h"

namespace lanescope::views {
namespace {

using namespace trace;

/// A spreadsheet runs a cell that starts like a formula, even in quotes, unless an apostrophe
/// leads.
QString textCell(std::string_view text) {
  QString cell = oneLine(text);
  if (const QString start = cell.trimmed().left(1);
      !start.isEmpty() && QStringView(u"=+-@").contains(start))
    cell.prepend('\'');
  return '"' + cell.replace('"', "\"\"") + '"';
}

} // namespace

QByteArray costsAsCsv(const Cursor& given) {
  StepIndex step = given.step();
  while (step.value > 0 && given.trace().step(step).backEnd &&
         given.trace().step(given.step()).language != Language::Llvm)
    step = stepBefore(step);
  Cursor cursor;
  cursor.setTrace(given.sharedTrace(), step);
  QString table =
      "function,block,instruction,divergent,throughput,latency,codeSize,sizeLatency\r\n";
  const std::set<SymbolId> folded = explain::foldedAt(cursor.trace(), step);
  for (const explain::FunctionFacts& function : cursor.computed().graph().functions()) {
    if (given.pinned() && given.function().valid() ? function.symbol != given.function()
                                                   : folded.contains(function.symbol))
      continue;
    const Body body = cursor.computed().derivedFacts().bodyOf(function.symbol);
    diff::Listing lines =
        diff::listFunction(cursor.trace(), {cursor.step(), function.symbol}, body);
    std::erase_if(
        lines, [](const diff::Line& line) { return line.kind != diff::Line::Kind::Instruction; });
    for (const Block& block : body.blocks)
      for (std::uint32_t i = block.firstInstruction;
           i < block.firstInstruction + block.instructionCount; ++i) {
        const Instruction& facts = body.instructions[i];
        QStringList cells{textCell(function.name), textCell(block.name),
                          textCell(text::trim(lines.at(i).text)),
                          facts.uniformity == Uniformity::Unknown     ? ""
                          : facts.uniformity == Uniformity::Divergent ? "true"
                                                                      : "false"};
        for (const Cost cost : facts.costs.values)
          cells << (cost.known()                         ? QString::number(cost.value)
                    : cost.state == Cost::State::Invalid ? "invalid"
                                                         : "");
        table += cells.join(',') + "\r\n";
      }
  }
  return table.toUtf8();
}

} // namespace lanescope::views
