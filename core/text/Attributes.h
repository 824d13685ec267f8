#pragma once

#include "core/trace/Symbol.h"

#include <string_view>

namespace lanescope::text {

/// The content of an attribute group of LLVM IR, such as `nounwind memory(none) "a"="b"`.
std::vector<trace::Attribute> parseAttributes(std::string_view group);

/// The parts between the separators that lie outside all brackets and strings, trimmed. None is
/// empty.
std::vector<std::string_view> splitOutsideBrackets(std::string_view text, char separator);

} // namespace lanescope::text
