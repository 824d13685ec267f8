// What symbols are called at one step. An unnamed symbol goes by the number that LLVM would print.
#pragma once

#include "core/trace/Trace.h"

namespace lanescope::text {

class Names {
public:
  Names(const trace::Trace& trace, trace::StepIndex step) : trace_(trace), step_(step) {}

  /// Without `@`. A symbol that does not exist at this step has the name it had last, or will
  /// have first. One that has a namesake is qualified.
  std::string of(trace::SymbolId symbol) const;
  /// The function of that name or qualified name or, if only one has it, that demangled name with
  /// or without its parameters; not valid if there is none.
  trace::SymbolId findFunction(std::string_view name) const;

private:
  std::string numberOf(trace::SymbolId symbol) const;
  void indexOtherSpellings() const;

  const trace::Trace& trace_;
  trace::StepIndex step_;
  mutable std::unordered_map<trace::SymbolId, std::size_t> numbers_;
  // Filled at the first need, so that one Names finds many functions in linear time.
  mutable std::unordered_map<std::string, trace::SymbolId> byName_;
  /// Not valid for a spelling that several functions share.
  mutable std::unordered_map<std::string, trace::SymbolId> byOtherSpelling_;
};

/// With the nested modules around it: `module::name`.
std::string qualifiedName(const trace::Version& version);

/// The symbol's version at the step or, where it has none, the nearest one.
const trace::Version* nearestVersion(const trace::Trace& trace, trace::SymbolId symbol,
                                     trace::StepIndex step);

} // namespace lanescope::text
