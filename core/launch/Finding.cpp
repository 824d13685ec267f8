#include "core/launch/Finding.h"

#include <algorithm>

namespace lanescope::launch {
namespace {

struct Words {
  std::string_view name;
  std::string_view lesson;
};

const Words& wordsFor(FindingKind kind) {
  static constexpr std::array all{
      Words{"out-of-bounds",
            "On a GPU this reads or overwrites whatever lies there, and only sometimes crashes. "
            "Compare the index with the size before the access."},
      Words{"deadlock", "No thread can go on, so on a GPU the kernel would never end."},
      Words{"broken-promise",
            "The compiler optimises as if the promise held, so the result may change with the "
            "optimisation level."},
      Words{"misaligned", "A GPU may stop the kernel here. A value must lie at a multiple of its "
                          "alignment; look for a cast of a pointer."},
      Words{"race", "Which of the two comes first is chance, so the result can change from run to "
                    "run. Put a barrier between them, or make both atomic."},
      Words{"uninitialised", "On a GPU the value is whatever was there before; the simulator uses "
                             "0. Write the memory before it is read."},
      Words{"absent-lane", "A lane that does not take part in a shuffle gives it nothing, so on a "
                           "GPU the value is arbitrary; the simulator uses 0."},
      Words{"barrier-divergence",
            "All threads of a block must reach the same barrier, or a GPU may hang or let some go "
            "early. Move it out of the branch."},
      Words{"not-uniform",
            "The back end keeps a uniform value once for the whole wave, so on a GPU some lanes "
            "would get another's. This is a fault of LLVM, unless the IR itself promised it."}};
  if (static_cast<std::size_t>(kind) >= all.size()) {
    static constexpr Words newer{"finding", "A later version of Lanescope found this."};
    return newer;
  }
  return all[static_cast<std::size_t>(kind)];
}

} // namespace

std::string_view nameOf(FindingKind kind) {
  return wordsFor(kind).name;
}
std::string_view lessonOf(FindingKind kind) {
  return wordsFor(kind).lesson;
}

std::string_view nameOfOther(FindingKind kind) {
  return kind == FindingKind::Race                ? "the other access"
         : kind == FindingKind::BarrierDivergence ? "the other barrier"
                                                  : "the cause";
}

std::string nameOfLane(const Dims& thread, const Dims& block) {
  return "thread " + spell(thread) + " of block " + spell(block);
}

std::span<const Place> ownCode(const CallStack& stack) {
  const auto first = std::ranges::find_if(stack, [](const Place& place) { return place.line > 0; });
  return {first == stack.end() ? stack.begin() : first, stack.end()};
}

std::string describe(const CallStack& whole) {
  const std::span<const Place> stack = ownCode(whole);
  constexpr std::size_t mostCallers = 4;
  std::string text;
  for (std::size_t depth = 0; depth < std::min(stack.size(), mostCallers + 1); ++depth) {
    const Place& place = stack[depth];
    text += (depth == 0 ? "  in " : "\n  called from ") + place.function +
            (place.line > 0 ? ", line " + std::to_string(place.line) : "") +
            (depth == 0 && !place.instruction.empty() ? ": " + place.instruction : "");
  }
  return text;
}

std::string sentenceOf(const Finding& finding) {
  return finding.launch ? nameOfLane(finding.at.thread, finding.at.block) + ' ' + finding.text
                        : finding.text;
}

std::string describe(const Finding& finding) {
  return std::string(nameOf(finding.kind)) + ": " + sentenceOf(finding) +
         (finding.count > 1 ? " (the first of " + std::to_string(finding.count) + ')' : "");
}

} // namespace lanescope::launch
