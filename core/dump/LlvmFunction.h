// Reads a function of LLVM IR from the text that LLVM printed. It is no parser: it relies on the
// printer's layout, which has stayed the same while the syntax has changed.
#pragma once

#include "core/dump/Compiler.h"
#include "core/dump/Traits.h"

namespace lanescope::dump {

/// A global's key in Symbols is its token, such as `@f`. In stored text an unnamed one has its id.
trace::SymbolId symbolOfGlobal(std::string_view token, Symbols& symbols);

/// `body` has the text, with trace-wide ids. The version lacks its target.
trace::Version readFunction(trace::Body& body, Symbols& symbols, const Surroundings& module);

/// Of a function with these attributes.
trace::Target targetOf(const trace::AttributeSet& attributes, const std::string& triple,
                       const Compiler& compiler);

/// The functions that a line of a variable or an alias names.
std::vector<trace::SymbolId> functionsNamedIn(std::string_view line, Symbols& symbols);

} // namespace lanescope::dump
