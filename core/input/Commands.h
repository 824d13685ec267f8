// The commands that come with a module: in the text of its report, in a comment, or in an MLIR
// reproducer. They are only found here. They become RUN lines, and are vetted as those are.
//
//   $ build/bin/opt -O2 -S bug.ll -o out.ll     ->     opt -O2 -S %s
#pragma once

#include "core/input/Input.h"

#include <string>
#include <vector>

namespace lanescope::input {

struct Command {
  /// In the user's file, from 1.
  int line = 0;
  /// As a RUN line has it. Its programs have no folder, and it writes no file by `-o` or `>`.
  std::string text;
};

/// Those for the module's language, the likeliest first. `code` is the text that a compiler will
/// get of it, on the same lines; whatever else the file has is the report.
std::vector<Command> findCommands(const Input& file, std::string_view code);

} // namespace lanescope::input
