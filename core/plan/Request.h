// What the user asks of a run, by flags or in the window. With the file it gives a Plan.
#pragma once

#include "core/plan/Invocation.h"
#include "core/plan/Limits.h"
#include "core/plan/TestSettings.h"
#include "core/toolchain/Toolchain.h"

namespace lanescope::plan {

struct Request {
  static constexpr int noRunLine = 0;
  static constexpr int allStages = -1;

  /// Which RUN line, from 1. Unset takes the first that can be stepped.
  std::optional<int> runLine;
  /// Which compiler in that line, from 1; 0 for its chief one; or allStages.
  int stage = 0;
  Invocation overrides;
  bool trusted = false;
  /// MLIR always does.
  bool verifiesEach = false;
  /// Which part of a split input, from 1; 0 for all.
  int chunk = 0;
  /// Whether to go on to assembly. Unset, the window does for MLIR, and nothing else does.
  std::optional<bool> lower;
  toolchain::Toolchain toolchain;
  /// The features and substitutions that the user added.
  TestSettings settings;
  /// How long one pass, or one program of a test, may take. Unset for the default.
  std::optional<std::chrono::seconds> patience;
  Limits limits;
};

} // namespace lanescope::plan
