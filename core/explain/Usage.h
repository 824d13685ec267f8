// What a function's registers, scratch and shared memory hold, in the user's own names and lines.
#pragma once

#include "core/explain/SourceMap.h"
#include "core/target/Resources.h"

namespace lanescope::explain {

/// A part of a resource, and what takes it.
struct Share {
  enum class Kind : std::uint8_t { Spill, Alloca, Call, Shared, Live };

  Kind kind = Kind::Live;
  /// Empty where it has none.
  std::string name;
  /// Of the source; 0 if it is not known.
  int line = 0;
  /// Registers for what is live, and otherwise bytes.
  std::int64_t amount = 0;
  /// How many values or slots it sums up.
  std::int64_t parts = 1;
  /// For a spill: the deepest loop that stores or reloads it.
  std::uint32_t loopDepth = 0;
  Link link;
};

std::string_view nameOf(Share::Kind kind);

class Usage {
public:
  /// Any of the function's counterparts will do.
  Usage(const trace::Trace& trace, trace::SymbolId function);

  /// Not valid if the run does not take the function that far.
  Snapshot assembly() const { return assembly_; }
  /// The machine code as the allocator found it; not valid unless our own back end made it.
  Snapshot demand() const { return demand_; }

  // In each list, the largest comes first.
  /// At the peak of one file, in any machine code of the function.
  std::vector<Share> liveAtPeak(Snapshot at, bool scalar) const;
  std::vector<Share> scratch() const;
  std::vector<Share> shared() const;

  /// The instruction, with its line where that is known.
  Share describe(Snapshot at, trace::InstructionId instruction) const;
  /// The first load or store in the IR that takes a variable index into the alloca, or else the
  /// call that is given its address. Its name is empty for the one, and the callee's for the other.
  std::optional<Share> obstacleTo(const Share& alloca) const;

private:
  /// What the IR knows of an instruction.
  struct Known {
    std::string name;
    int line = 0;
  };

  int declarationOfShared(const std::string& name, int firstUse) const;

  const trace::Trace& trace_;
  SourceMap source_;
  Snapshot assembly_;
  Snapshot demand_;
  Snapshot selected_;
  std::unordered_map<trace::InstructionId, Known> inIr_;
};

/// The first instruction with the most live registers of a file; 0 where none says.
std::uint32_t peakIn(const trace::Body& body, bool scalar);

/// One item for each, cut short with a count.
void tellShares(std::span<const Share> causes, Prose& prose);

/// ", on line 7", or nothing.
std::string onLine(int line);

} // namespace lanescope::explain
