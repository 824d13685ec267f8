// Drives llvm-reduce or mlir-reduce. Their test is a line of shell that hands each candidate back
// to this process, which judges it and so always has the best so far.
#pragma once

#include "core/runner/Goals.h"

namespace lanescope::runner {

struct CaseSize {
  /// Those that are defined.
  int functions = 0;
  int lines = 0;
};

struct Reduced {
  /// Such as "20 functions and 310 lines are now 3 and 24, after 412 tries".
  std::string summary() const;

  std::string claim;
  CaseSize start;
  CaseSize best;
  int tries = 0;
  /// Of the best so far.
  TestFile test;
  /// Why the reducer did not get to its end; or nothing.
  std::string trouble;
};

/// It blocks, and calls `onTry` after each candidate, with whether that is the new best. Throws
/// std::runtime_error, and work::Stopped.
Reduced reduce(const Goal& goal, const std::function<void(const Reduced&, bool isBetter)>& onTry,
               const std::stop_token& stop);

} // namespace lanescope::runner
