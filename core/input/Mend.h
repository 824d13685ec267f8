// Listings leave out what a reader can do without and a parser cannot. Compiler Explorer filters
// declarations and metadata away and demangles names; Julia prints one function alone; a report has
// its words above and below.
//
//   call void @f(int)(i32 1), !dbg !7     ->     call void @f(i32 1)
//                                                declare void @f(i32)
//
// Every line stays where it was, and declarations come after the last. The text is not parsed,
// so the caller should prefer it unmended if LLVM accepts that.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lanescope::input {

struct Mended {
  std::string text;
  /// What was done, such as "declared @f". Empty if the text is as it was.
  std::vector<std::string> deeds;
  /// The attribute groups that are used and not defined, such as "#0, #3". LLVM takes them as
  /// empty.
  std::string lostAttributes;
};

Mended mendLlvm(std::string_view text);

} // namespace lanescope::input
