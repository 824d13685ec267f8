#include "core/explain/SourceMap.h"

#include <algorithm>

namespace lanescope::explain {

using namespace trace;

SourceMap::SourceMap(const Trace& trace) : trace_(trace) {
  const StepIndex input(0);
  const std::vector<SourceLines>& all = trace.origin().sourceLines;
  if (all.empty() || trace.stepCount() == 0)
    return;
  for (const SymbolId function : trace.symbolsAt(input, SymbolKind::Function)) {
    const auto own =
        std::ranges::find(all, trace.versionAt(function, input)->name, &SourceLines::function);
    const std::vector<InstructionId> ids = trace.identities(*trace.stateAt(function, input));
    if (own == all.end() || own->lines.size() != ids.size())
      continue;
    const Body body = trace.body(*trace.versionAt(function, input));
    // A variable's lifetime is marked on its line, but is none of that line's work.
    for (std::size_t i = 0; i < ids.size(); ++i)
      if (const Version* callee = trace.versionAt(body.instructions.at(i).callee, input);
          !callee || !callee->name.starts_with("llvm.lifetime."))
        lines_[ids[i]] = static_cast<int>(own->lines[i]);
  }
}

int SourceMap::lineOf(InstructionId instruction) const {
  const auto found = lines_.find(ancestorAt(trace_, instruction, StepIndex(0)));
  return found == lines_.end() ? 0 : found->second;
}

std::vector<InstructionId> SourceMap::instructionsOf(int line, Snapshot at) const {
  const Change* state = trace_.stateAt(at.function, at.step);
  std::vector<InstructionId> ids =
      state && line > 0 ? trace_.identities(*state) : std::vector<InstructionId>();
  std::erase_if(ids, [&](InstructionId id) { return lineOf(id) != line; });
  return ids;
}

std::map<int, SourceMap::LineFacts> SourceMap::factsAt(StepIndex step) const {
  std::map<int, LineFacts> facts;
  if (lines_.empty())
    return facts;
  while (trace_.step(step).backEnd)
    step = stepBefore(step);
  for (const SymbolId function : trace_.symbolsAt(step, SymbolKind::Function)) {
    const Body body = trace_.body(*trace_.versionAt(function, step));
    const std::vector<InstructionId> ids = trace_.identities(*trace_.stateAt(function, step));
    for (std::size_t i = 0; i < body.instructions.size(); ++i) {
      LineFacts& line = facts[lineOf(ids.at(i))];
      ++line.instructions;
      line.uniformity = std::max(line.uniformity, body.instructions[i].uniformity);
      line.throughput += body.instructions[i].costs[CostKind::Throughput].value;
    }
  }
  facts.erase(0);
  return facts;
}

} // namespace lanescope::explain
