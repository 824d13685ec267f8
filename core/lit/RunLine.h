// A test's RUN lines, and the stages in each that can be stepped.
#pragma once

#include "core/lit/Invocation.h"
#include "core/lit/Settings.h"

#include <string_view>

namespace lanescope::lit {

/// A stage that runs a compiler.
struct Compile {
  /// Among all the stages of its line, from 0.
  std::size_t stage = 0;
  /// Its flags are as written: see Plan.h for what may be run.
  Invocation invocation;
  /// Otherwise it reads what earlier stages or lines made.
  bool readsFile = false;
  /// The argument that names its input. Empty for standard input.
  std::string inputWord;
};

struct RunLine {
  /// The first that does more than read and write the module, or else the first; or null.
  const Compile* chief() const;

  /// Where it starts in the file, from 1.
  int line = 0;
  /// With its continuation lines joined on.
  std::string command;
  std::vector<Compile> compiles;
  /// Why there are none.
  std::string obstacle;
  /// The triple and CPU that the line gives to any tool.
  Invocation target;
};

std::vector<RunLine> findRunLines(std::string_view text,
                                  const Settings& settings = builtInSettings());

} // namespace lanescope::lit
