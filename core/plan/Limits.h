// What one run may take.
#pragma once

namespace lanescope::plan {

/// Three quarters of the machine's.
int defaultMemoryMiB();

struct Limits {
  bool operator==(const Limits&) const = default;

  /// Of a file or standard input. A log on disk is read as a stream, and has none.
  int inputMiB = 1024;
  /// Of brackets in LLVM IR and MLIR.
  int nesting = 5000;
  /// Of each compiler process.
  int memoryMiB = defaultMemoryMiB();
};

} // namespace lanescope::plan
