// Finds the numbered references in LLVM IR text, `#3`, `!3`, `@3` and `%?3`, and nothing that only
// looks like one inside a string. The recorder and the readers of a trace both renumber with it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace lanescope::text {

struct Reference {
  enum class Kind : std::uint8_t { AttributeSet, Metadata, Symbol, Type };

  Kind kind;
  std::uint32_t id;
  /// Sigil included.
  std::string_view spelling;
};

using Respell = std::function<void(const Reference& reference, std::string& out)>;

/// Appends `text` to `out`, leaving each reference for `respell` to append. `#-1`, which LLVM
/// prints for a set that it has not numbered, counts as a reference.
void respellReferences(std::string_view text, std::string& out, const Respell& respell);

} // namespace lanescope::text
