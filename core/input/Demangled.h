// Gives names back to a listing of LLVM IR that went through a demangler, where they stand
// unquoted:
// `@void ns::fill<float>(float*, int)` becomes `@ns_fill_float`. The mangled name cannot be had
// again, and PTX takes nothing but letters, digits and underscores.
#pragma once

#include <string>
#include <vector>

namespace lanescope::input {

/// The inliner names blocks after functions, and the demangler has been at those too. They may keep
/// their names, in quotes. Returns whether there were any.
bool quoteDemangledLabels(std::string& listing);

/// Returns each renaming, as "@twice(int) to @twice".
std::vector<std::string> renameDemangled(std::string& listing);

} // namespace lanescope::input
