// The names that a user can type for a target.
#pragma once

#include <string>

namespace lanescope::engine {

/// Prints a line `pass NAME` for each pass that a pipeline takes with this triple, and `cpu NAME`
/// for each of its CPUs. Returns an exit status.
int printCatalog(const std::string& triple);

/// The name that a pipeline gives a pass of that class, or else the class.
std::string nameOfPass(const std::string& passClass, const std::string& triple);

} // namespace lanescope::engine
