#include "core/launch/Report.h"

namespace lanescope::launch {

std::string_view nameOf(FindingKind kind) {
  constexpr std::array names{"out-of-bounds", "deadlock", "broken-promise"};
  return names.at(static_cast<std::size_t>(kind));
}

Counts& Counts::operator+=(const Counts& other) {
  waveInstructions += other.waveInstructions;
  laneInstructions += other.laneInstructions;
  if (other.memory) {
    MemoryCounts& sums = memory ? *memory : memory.emplace();
    for (const auto traffic : {&MemoryCounts::loads, &MemoryCounts::stores}) {
      (sums.*traffic).requests += ((*other.memory).*traffic).requests;
      (sums.*traffic).sectors += ((*other.memory).*traffic).sectors;
    }
    sums.bankConflicts += other.memory->bankConflicts;
  }
  return *this;
}

std::string describe(const CallStack& stack) {
  constexpr std::size_t mostCallers = 4;
  std::string text;
  for (std::size_t depth = 0; depth < std::min(stack.size(), mostCallers + 1); ++depth) {
    const Place& place = stack[depth];
    text += (depth == 0 ? "  in " : "\n  called from ") + place.function +
            (place.line > 0 ? ", line " + std::to_string(place.line) : "") +
            (depth == 0 ? ": " + place.instruction : "");
  }
  return text;
}

std::string describe(const Finding& finding) {
  return std::string(nameOf(finding.kind)) + ": thread " + spell(finding.thread) + " of block " +
         spell(finding.block) + ' ' + finding.text +
         (finding.count > 1 ? " (the first of " + std::to_string(finding.count) + ')' : "");
}

} // namespace lanescope::launch
