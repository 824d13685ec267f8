// A loop pass is a step for each loop, so a function with hundreds of loops has hundreds of
// versions that differ in a line or two. To analyse and store each whole would cost the function's
// size times its loops. Such a version is a draft: only what differs in its text is stored, and its
// operands, edges, divergence and costs come as a fact when a step that has it is looked at.
#pragma once

#include "core/trace/Body.h"

#include <string_view>

namespace lanescope::trace {

/// Leaves in the body's text only what differs from `base`, unless that would save little.
void spliceOnto(Body& body, BlobId id, std::string_view base);

/// Makes its text whole again. Throws TraceError.
void unsplice(Body& body, std::string_view base);

/// Sets the lines of a function's instructions from its LLVM IR. If the body lists no blocks, they
/// are listed too, with their instructions.
void findLines(Body& body);

} // namespace lanescope::trace
