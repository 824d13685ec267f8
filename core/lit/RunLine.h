// A test's RUN lines, and the opt invocation in each where there is one.
#pragma once

#include "core/lit/Invocation.h"

namespace lanescope::lit {

struct RunLine {
  /// Where it starts in the file, from 1.
  int line = 0;
  /// With its continuation lines joined on.
  std::string command;
  /// Set if the line runs mlir-opt, or opt's new pass manager, on the file itself. Its flags are as
  /// written: see Plan.h for what may be run.
  std::optional<Invocation> invocation;
  /// Otherwise, why not.
  std::string obstacle;
  /// The triple and CPU that the line gives to any tool, llc included.
  Invocation target;
};

std::vector<RunLine> findRunLines(std::string_view text);

} // namespace lanescope::lit
