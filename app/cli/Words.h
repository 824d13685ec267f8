// A command line as people type or paste it, sorted into our options and the compiler's flags.
#pragma once

#include <string>
#include <vector>

namespace lanescope::app {

struct SortedWords {
  /// In the spelling that parseOptions declares.
  std::vector<std::string> ours;
  std::vector<std::string> forCompiler;
  /// The last flag before the dashes that only GPU source takes, if there is one.
  std::string sourceFlag;
  /// Both -O and --passes were given.
  bool hasTwoPipelines = false;
};

SortedWords sortWords(std::vector<std::string> words);

} // namespace lanescope::app
