// The macros of the user's files. A launch that a macro holds cannot be mended where the macro is
// used, so that use is first written out, one level at a time.
#pragma once

#include "core/source/Mending.h"

#include <map>

namespace lanescope::source {

class Macros {
public:
  void learn(const Outline& code);

  /// Adds the macros that hold one of the names, themselves or through others. `<<<` is a name.
  void addThoseHolding(Vocabulary::Names& names) const;

  /// The edit that writes out the use at the byte, if it is the host's and may launch a template.
  std::optional<Edit> expand(const Outline& code, std::size_t byte, const Vocabulary& words) const;

private:
  struct Macro {
    std::vector<std::string> parameters;
    /// Each word has the blank that stood before it.
    std::vector<std::string> body;
    /// False without brackets, and if there are several definitions. `body` then has them all.
    bool expandable = false;
  };

  std::map<std::string, Macro, std::less<>> macros_;
};

} // namespace lanescope::source
