// The rules for facts about a function, for the engine and the reader of dumps alike. Each gives
// them what it has found in its own way, so they cannot come to different conclusions.
#pragma once

#include "core/trace/Symbol.h"

#include <map>
#include <span>

namespace lanescope::target {

/// The version must have its name and convention.
trace::Role roleOf(const trace::Version& function);

/// As the Attributor has it: an AMDGPU kernel, or a body that will be inlined, is as good as exact.
/// The version must have its linkage and convention.
bool isExact(const trace::Version& function, bool alwaysInline);

/// The trait of a cast from one of AMDGPU's address spaces, if it is one.
std::optional<trace::Trait::Kind> traitOfCastFrom(unsigned addressSpace);
/// Whether a global in that address space of AMDGPU lies in a work-group's own memory.
bool isLocalMemory(unsigned addressSpace);
unsigned amdgcnPointerBits(unsigned addressSpace);

/// One past the last AGPR that `a5` or `a[4:7]` names; 0 for any other register.
unsigned agprsUpTo(std::string_view name);

/// How many AGPRs inline assembly needs, given the sizes in bits of its results and arguments.
unsigned agprsOfAssembly(std::string_view constraints, std::span<const unsigned> results,
                         std::span<const unsigned> arguments);

/// A function's traits, in the order of its instructions.
class Traits {
public:
  /// Keeps what trace::Trait says is listed.
  void add(trace::Trait trait);
  std::vector<trace::Trait> take() { return std::move(traits_); }

private:
  std::vector<trace::Trait> traits_;
  std::map<std::pair<trace::Trait::Kind, trace::SymbolId>, std::size_t> positions_;
};

} // namespace lanescope::target
