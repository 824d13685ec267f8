// A function, or the rest of a module, laid out for reading: one argument or attribute to a line,
// attribute sets spelt out, and each line tied to its facts and to an identity that outlasts steps.
//
// Metadata keeps its trace-wide ids, so that a node has one number at every step.
#pragma once

#include "core/explain/Lineage.h"
#include "core/text/Tokens.h"

#include <algorithm>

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
  bool onlyCaution = false;
  /// An instruction's own costs; on a label, the block's; on the signature, the function's.
  std::optional<trace::PerCostKind<trace::Cost>> costs;
  bool convergent = false;
  bool underDivergentControl = false;
  trace::Language language = trace::Language::Llvm;
  /// In MLIR, further results and the arguments of regions and blocks.
  std::vector<std::string> alsoDefines;
  /// The first line of what a diagnostic says of it at this step.
  std::optional<std::pair<trace::Severity, std::string>> diagnostic;
  // The rest is of machine IR and assembly.
  std::optional<trace::Registers> live;
  trace::Spill spill = trace::Spill::None;
  /// How many loops are around it.
  std::uint32_t loopDepth = 0;
};

using Listing = std::vector<Line>;

inline std::vector<text::Token> tokensOf(const Line& line) {
  return text::tokenise(line.text, line.language);
}

inline bool defines(const Line& line, const std::string& name) {
  return line.defines == name || std::ranges::count(line.alsoDefines, name) > 0;
}

inline std::string attributeKey(const std::string& name) {
  return "attribute " + name;
}

/// Empty where the function does not exist at the step. An MLIR op has facts only from `derived`,
/// which must be of the same step.
Listing listFunction(const trace::Trace& trace, trace::SymbolId function, trace::StepIndex step,
                     const explain::DerivedFacts* derived = nullptr);

/// With the facts of `body`, which has the function's text at that step.
Listing listFunction(const trace::Trace& trace, explain::Snapshot at, const trace::Body& body);

/// All that is not a function: header, globals, and named metadata with the nodes below it.
Listing listGlobals(const trace::Trace& trace, trace::StepIndex step);

/// Stored LLVM IR with attribute sets spelt out and unnamed symbols numbered as at the step.
std::string resolve(const trace::Trace& trace, trace::StepIndex step, std::string_view stored);

} // namespace lanescope::diff
