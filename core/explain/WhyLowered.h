// Explanations for the languages on either side of LLVM IR: MLIR and assembly.
#pragma once

#include "core/explain/Lineage.h"
#include "core/explain/WhyAttribute.h"
#include "core/explain/WhyValue.h"

namespace lanescope::explain {

/// The verdict and chain of its counterpart in LLVM IR, told in the function's own terms.
std::optional<ValueAnswer> whyLoweredValue(const trace::Trace& trace, Snapshot at,
                                           const ValueRef& value);

/// Links to what the instruction is in the other languages of the run.
void tellRelatives(const trace::Trace& trace, Snapshot at, trace::InstructionId instruction,
                   Prose& prose);

/// What an MLIR function declares of its cluster size, and how it is launched.
void tellClusterSize(const trace::Trace& trace, Snapshot at, AttributeAnswer& answer);

/// The step since which a function, or a call in it, has been convergent. Not valid if it is not.
trace::StepIndex convergentSince(const trace::Trace& trace, Snapshot at,
                                 trace::InstructionId call = {});

} // namespace lanescope::explain
