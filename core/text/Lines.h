#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace lanescope::text {

inline constexpr auto nowhere = std::string_view::npos;

/// The lines of `text`, without their line ends.
inline std::vector<std::string_view> splitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

inline std::size_t indentationOf(std::string_view line) {
  return std::min(line.find_first_not_of(" \t"), line.size());
}

inline std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

} // namespace lanescope::text
