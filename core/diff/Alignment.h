// Sets two listings side by side. Lines are paired by identity first and by their text after that,
// and a value that was only renumbered is not a change.
#pragma once

#include "core/diff/Listing.h"

namespace lanescope::diff {

/// Bytes of a line.
struct Span {
  std::uint32_t start = 0;
  std::uint32_t length = 0;
};

enum class Edit : std::uint8_t { Same, Added, Removed, Changed };

struct Row {
  static constexpr std::size_t noLine = std::numeric_limits<std::size_t>::max();

  std::size_t before = noLine;
  std::size_t after = noLine;
  Edit edit = Edit::Same;
  /// In a changed row, the words that differ.
  std::vector<Span> removedWords;
  std::vector<Span> addedWords;
};

/// Every line of both listings is in exactly one row, in order.
std::vector<Row> align(const Listing& before, const Listing& after);

/// For listings in two languages: a line stands beside the first that was made of it, and no row
/// counts as an edit.
std::vector<Row> alignLanguages(const trace::Trace& trace, trace::StepIndex stepBefore,
                                const Listing& before, const Listing& after);

/// Whether two lines differ in more than their numbering, wherever they stand.
bool differ(const Listing& before, const Listing& after, std::size_t oldLine, std::size_t newLine);

struct AttributeEdit {
  Edit edit = Edit::Same;
  std::string name;
  std::string before;
  std::string after;
};

/// All attributes of both sets: cluster dims, then those changed, removed and added, then the rest.
std::vector<AttributeEdit> compare(const trace::AttributeSet& before,
                                   const trace::AttributeSet& after);

/// Attributes are listed below a function's body, which a reader may never scroll to. This moves
/// the first few of `edits` to the top of both listings, and says how many more there are.
void leadWith(const std::vector<AttributeEdit>& edits, Listing& before, Listing& after);

} // namespace lanescope::diff
