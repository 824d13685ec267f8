// One instruction in one version of its function, as cheaply as it can be had. A function of many
// loops has thousands of versions, and in few of them has anything happened to a given instruction,
// so a history looks at this before it lists and aligns a version.
#pragma once

#include "core/trace/Trace.h"

namespace lanescope::diff {

class Sighting {
public:
  /// Of an instruction that does not exist.
  Sighting() = default;
  Sighting(const trace::Trace& trace, const trace::Change& change,
           trace::InstructionId instruction);

  bool exists() const { return exists_; }
  /// In LLVM IR and machine IR, whether it reads the same but for numbers that only the printer
  /// gave. False if that is in doubt, as in any other language.
  bool readsAs(const Sighting& earlier) const;
  /// In LLVM IR and machine IR, whether it is in the same block and has passed nothing there. A
  /// dump does not tell which block is which unless they have names, so without them no move is
  /// claimed.
  bool standsAs(const Sighting& earlier) const;
  bool hasFactsOf(const Sighting& earlier) const;

private:
  bool exists_ = false;
  bool comparable_ = false;
  bool blockIsGuessed_ = false;
  trace::Instruction facts_;
  /// With what each number stands for in its place.
  std::vector<std::string> words_;
  std::string block_;
  /// Sorted.
  std::vector<trace::InstructionId> above_;
  std::vector<trace::InstructionId> below_;
};

} // namespace lanescope::diff
