// What the listings of all languages share.
#pragma once

#include "core/diff/Listing.h"

namespace lanescope::diff {

trace::PerCostKind<trace::Cost> sumOf(std::span<const trace::Instruction> instructions);
/// Breaks the signature after its opening parenthesis and after each argument.
void appendSignature(const std::string& signature, const trace::Body& body, Listing& listing);
void appendAttributes(const trace::AttributeSet& set, const std::string& comment, Listing& listing);

// MLIR and assembly, whose text needs no resolving.
Listing listPlainFunction(const trace::Trace& trace, explain::Snapshot at, const trace::Body& body);
Listing listPlainGlobals(const trace::Trace& trace, trace::StepIndex step);

} // namespace lanescope::diff
