// The back end's languages: a machine function as llc dumps it, and assembly.
#pragma once

#include "core/dump/Compiler.h"
#include "core/dump/Symbols.h"
#include "core/text/Assembly.h"

#include <functional>

namespace lanescope::dump {

/// A dump does not say which unnamed function it is of. But all go through the same passes, and
/// take turns in the module's order, for a stretch of passes each.
class UnnamedTurns {
public:
  /// Which of so many functions the pass has now run on.
  std::size_t take(const std::string& pass, std::size_t functions);

private:
  std::vector<std::string> passes_;
  /// How many of those each function has been through.
  std::vector<std::size_t> done_;
  std::size_t last_ = 0;
};

/// Returns the function's name.
std::string readMachineFunction(std::string_view text, Symbols& symbols, const std::string& pass,
                                UnnamedTurns& turns);

/// May give an assembly function its instructions' ids, and add to its facts and resources.
using Identify =
    std::function<std::vector<trace::InstructionId>(text::AssemblyFunction&, trace::SymbolId)>;

/// The functions become their assembly, and the header all the text around them.
void readAssembly(std::string_view text, Symbols& symbols, const Compiler& compiler,
                  const Identify& identify = {});

/// The key in Symbols of the function with that name.
std::string keyOfFunction(std::string_view name, Symbols& symbols);

} // namespace lanescope::dump
