// The back end's languages: a machine function as llc dumps it, and assembly.
#pragma once

#include "core/dump/Symbols.h"
#include "core/text/Assembly.h"

#include <functional>

namespace lanescope::dump {

/// Returns the function's name.
std::string readMachineFunction(std::string_view text, Symbols& symbols);

/// May give an assembly function its instructions' ids, and its resources.
using Identify = std::function<std::vector<trace::InstructionId>(text::AssemblyFunction&)>;

/// The functions become their assembly, and the header all the text around them.
void readAssembly(std::string_view text, Symbols& symbols, const Identify& identify = {});

/// The key in Symbols of the function with that name.
std::string keyOfFunction(std::string_view name, Symbols& symbols);

} // namespace lanescope::dump
