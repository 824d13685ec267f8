// A test's RUN lines, and the stages in each that can be stepped.
#pragma once

#include "core/lit/Settings.h"
#include "core/plan/Invocation.h"

#include <string_view>

namespace lanescope::lit {

using plan::Invocation;

/// A stage that runs a compiler.
struct Compile {
  /// Among all the stages of its line, from 0.
  std::size_t stage = 0;
  /// Its flags are as written: see Planning.h for what may be run.
  Invocation invocation;
  /// Otherwise it reads what earlier stages or lines made.
  bool readsFile = false;
  /// The argument that names its input. Empty for standard input.
  std::string inputWord;
  /// Whether that is just what the compiler before it writes.
  bool piped = false;
};

struct RunLine {
  /// The first that does more than read and write the module, or else the first; or null.
  const Compile* chief() const;

  /// The positions of the compilers that make one timeline with the chief, each of which reads what
  /// came of the one before: the first, and one past the last.
  std::pair<std::size_t, std::size_t> chain() const;

  /// Where it starts in the file, from 1.
  int line = 0;
  /// With its continuation lines joined on.
  std::string command;
  std::vector<Compile> compiles;
  /// Why there are none.
  std::string obstacle;
  /// The triple and CPU that the line gives to any tool.
  Invocation target;
  /// It is no test's, but a command that came with the module; see core/input/Commands.h.
  bool carried = false;
};

std::vector<RunLine> findRunLines(std::string_view text,
                                  const TestSettings& settings = builtInSettings());

} // namespace lanescope::lit
