// Functions, instructions and steps as phrases with links.
#pragma once

#include "core/explain/Prose.h"
#include "core/text/Names.h"

namespace lanescope::explain {

class Naming {
public:
  /// The reader is at `shown`, and is told of the IR at `described`. A link to something that is
  /// gone by then leads back in time.
  Naming(const trace::Trace& trace, trace::StepIndex shown, trace::StepIndex described)
      : trace_(trace), shown_(shown), described_(described), names_(trace, described) {}

  Phrase function(trace::SymbolId symbol) const;
  /// "step 12 (instcombine)"
  Phrase step(trace::StepIndex step) const;
  ValueRef valueAt(trace::SymbolId function, std::uint32_t instruction) const;
  /// The instruction's own text, unless `text` is given.
  Phrase instruction(trace::SymbolId function, std::uint32_t instruction,
                     std::string text = {}) const;
  std::vector<Phrase> addressTakers(trace::SymbolId function) const;
  /// What LLVM made of an indirect call; `resolution` may be null.
  void tellResolution(const trace::Resolution* resolution, Paragraph& text) const;

private:
  const trace::Trace& trace_;
  trace::StepIndex shown_;
  trace::StepIndex described_;
  text::Names names_;
};

/// The `%name` that an instruction's line starts with, or nothing.
std::string resultNameIn(std::string_view line, trace::Language language);

/// An instruction's first line, without its indentation, attributes and metadata.
std::string briefText(const trace::Body& body, std::uint32_t instruction);
std::string briefText(std::string_view line, trace::Language language);

} // namespace lanescope::explain
