// A function, or the rest of a module, laid out for reading: one argument or attribute to a line,
// attribute sets spelt out, and each line tied to its facts and to an identity that outlasts steps.
//
// Metadata keeps its trace-wide ids, so that a node has one number at every step.
#pragma once

#include "core/trace/Trace.h"

namespace lanescope::diff {

struct Line {
  enum class Kind : std::uint8_t {
    Other,
    Signature,
    Argument,
    Label,
    Instruction,
    Attribute,
    Definition
  };

  Kind kind = Kind::Other;
  std::string text;
  /// Lines of two listings with the same non-empty key show the same thing.
  std::string key;
  /// The `%value`, `%block` or `!node` that the line defines.
  std::string defines;
  /// Of the function that the line defines or calls, if its name is mangled.
  std::string demangled;
  trace::InstructionId instruction;
  trace::Uniformity uniformity = trace::Uniformity::Unknown;
  /// An instruction's own costs; on a label, the block's; on the signature, the function's.
  std::optional<trace::PerCostKind<trace::Cost>> costs;
  bool convergent = false;
  bool underDivergentControl = false;
};

using Listing = std::vector<Line>;

inline std::string attributeKey(const std::string& name) {
  return "attribute " + name;
}

/// Empty where the function does not exist at the step.
Listing listFunction(const trace::Trace& trace, trace::SymbolId function, trace::StepIndex step);

/// All that is not a function: header, globals, and named metadata with the nodes below it.
Listing listGlobals(const trace::Trace& trace, trace::StepIndex step);

/// Stored text with attribute sets spelt out and unnamed symbols numbered as at the step.
std::string resolve(const trace::Trace& trace, trace::StepIndex step, std::string_view stored);

} // namespace lanescope::diff
