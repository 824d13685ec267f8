// What one run may take. They hold for the whole program, as the system's own limits do.
#pragma once

#include <optional>
#include <string_view>

namespace lanescope::input {

/// Three quarters of the machine's.
int defaultMemoryMiB();

struct Limits {
  /// Of a file or standard input. A log on disk is read as a stream, and has none.
  int inputMiB = 1024;
  /// Of brackets in LLVM IR and MLIR.
  int nesting = 5000;
  /// Of each compiler process.
  int memoryMiB = defaultMemoryMiB();
};

Limits& limits();

/// The first line, from 1, on which brackets are nested deeper than `deepest`. `comment` starts
/// one.
std::optional<int> findDeepNesting(std::string_view text, std::string_view comment, int deepest);

} // namespace lanescope::input
