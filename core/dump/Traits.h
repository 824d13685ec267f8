// Finds in an instruction's text what the engine finds in the instruction.
#pragma once

#include "core/dump/Symbols.h"
#include "core/target/Function.h"

namespace lanescope::dump {

/// What the rest of a module says about the names in a function.
struct Surroundings {
  bool amdgcn = false;
  /// The text of a metadata node or a global by its token; empty if it is not known.
  std::function<std::string_view(std::string_view token)> textOf;
};

/// Adds the traits that the text alone tells: of address spaces, registers and traps.
void findTraits(std::string_view text, std::uint32_t index, const trace::AttributeSet& callSite,
                const Surroundings& module, target::Traits& traits);

} // namespace lanescope::dump
