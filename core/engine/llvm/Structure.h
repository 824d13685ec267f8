// What a global is, read straight off the IR: its linkage and role, and for a function its blocks,
// operands and calls. Analyses.h adds what takes an analysis to know.
#pragma once

#include "core/engine/llvm/Printer.h"

namespace lanescope::engine {

trace::Version summarise(const llvm::GlobalValue& global, const Uses& uses, Printer& printer,
                         const SymbolOf& symbolOf);

/// Fills in the arguments, blocks and instructions of a body that has its text.
void describeBody(const llvm::Function& function, trace::Body& body, Printer& printer,
                  const SymbolOf& symbolOf);

/// In place of describeBody() and sumUp(): only the arguments, the size and the calls.
void describeDraft(const llvm::Function& function, trace::Body& body, trace::Version& version,
                   const SymbolOf& symbolOf);

/// Fills in the totals and calls of a version from its finished body.
void sumUp(const llvm::Function& function, const trace::Body& body, trace::Version& version);

trace::SymbolKind kindOf(const llvm::GlobalValue& global);

} // namespace lanescope::engine
