// Which programs a RUN line may start without the user's trust. Nothing may that is not listed, and
// what is listed runs confined.
#pragma once

#include "core/sandbox/Shell.h"

namespace lanescope::lit {

using sandbox::Redirection;
using sandbox::Stage;

/// A stage without the `not` and `env` before its program.
struct Call {
  explicit Call(const Stage& stage);
  /// Whether the shell does it itself, as it does `cd`, or there is nothing to do.
  bool isBuiltIn() const;

  /// As written. Empty if there is none.
  std::string program;
  /// Without its folder and version, and under today's name: `/usr/bin/opt-22` is `opt`.
  std::string name;
  std::vector<std::string> arguments;
  /// A variable that is unset has no value.
  std::vector<std::pair<std::string, std::optional<std::string>>> variables;
  bool clearsEnvironment = false;
  int negations = 0;
  bool expectsCrash = false;
};

bool isLlvmTool(std::string_view name);
/// Or a command that only moves files about, which the confinement keeps to the scratch folder.
bool isTextFilter(std::string_view name);
/// It runs the code that it is given.
bool isRunner(std::string_view name);
/// Others, such as LD_PRELOAD, could load code before the confinement is whole.
bool isHarmlessVariable(std::string_view name);

/// Whether a flag of an LLVM tool is known to load code, start a program or read more flags.
bool bringsCode(std::string_view flag);
/// Whether it is known to write a file.
bool writesFile(std::string_view flag);

} // namespace lanescope::lit
