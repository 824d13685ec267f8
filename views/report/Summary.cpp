#include "views/report/Summary.h"

#include "core/explain/Lineage.h"
#include "core/explain/Overview.h"
#include "core/explain/UsersCode.h"
#include "core/text/ModuleText.h"
#include "core/text/Names.h"
#include "views/common/Text.h"

namespace lanescope::views {

using namespace trace;

namespace {

QString sizeOf(const Version& version) {
  return counted(version.totals.instructions,
                 version.language == Language::Mlir ? "op" : "instruction");
}

FunctionSummary summariseFunction(const Cursor& cursor, SymbolId function, bool withSteps) {
  const Trace& trace = cursor.trace();
  FunctionSummary made{cursor.nameOf(function)};
  const Version* first = nullptr;
  const Version* last = nullptr;
  const Version* analysed = nullptr;
  for (const Change& change : trace.history(function))
    if (change.version.valid()) {
      last = &trace.version(change.version);
      first = first ? first : last;
      analysed = last->analysed && last->language == Language::Llvm ? last : analysed;
    }
  if (!last)
    return made;
  made.figures << (first == last
                       ? sizeOf(*last)
                       : sizeOf(*first) + " at first, " + sizeOf(*last) +
                             (last->language == Language::Asm ? " of assembly" : " at last"));
  if (analysed && analysed->target.hasDivergence)
    made.figures << QString("%1 divergent").arg(analysed->totals.divergent());
  if (!last->resources.empty())
    made.figures << describeResources(*last);
  if (withSteps)
    for (const auto& [step, phrase] : explain::keyStepsOf(trace, function))
      made.keySteps.emplace_back(step, oneLine(phrase));
  return made;
}

} // namespace

Summary summarise(const Cursor& cursor) {
  constexpr std::size_t mostFunctions = 6;
  constexpr std::size_t mostWithSteps = 2;
  const Trace& trace = cursor.trace();
  const StepIndex last = trace.lastStep();
  std::vector<SymbolId> functions = trace.symbolsAt(last, SymbolKind::Function);
  const std::set<SymbolId> folded = explain::foldedAt(trace, last);
  std::erase_if(functions, [&](SymbolId each) {
    return trace.versionAt(each, last)->declaration || folded.contains(each);
  });
  std::ranges::sort(functions, {}, [&](SymbolId each) {
    const Version& version = *trace.versionAt(each, last);
    return std::tuple(version.role != Role::Kernel, -version.totals.instructions, each);
  });
  if (cursor.pinned() && cursor.function().valid())
    functions = {cursor.function()};
  Summary summary{.leftOut = functions.size() - std::min(functions.size(), mostFunctions)};
  for (const SymbolId function : std::span(functions).first(functions.size() - summary.leftOut))
    summary.functions.push_back(
        summariseFunction(cursor, function, summary.functions.size() < mostWithSteps));
  return summary;
}

} // namespace lanescope::views
