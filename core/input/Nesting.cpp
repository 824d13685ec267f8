#include "core/input/Nesting.h"

#include <algorithm>
#include <string>

namespace lanescope::input {

std::optional<int> findDeepNesting(std::string_view text, std::string_view comment, int deepest) {
  const bool escapes = comment != ";";
  std::string open;
  for (std::size_t at = 0; at < text.size(); ++at) {
    switch (const char mark = text[at]) {
    case '"':
      for (++at; at < text.size() && text[at] != '"'; ++at)
        at += escapes && text[at] == '\\' ? 1 : 0;
      break;
    case ';':
    case '/':
      if (text.substr(at).starts_with(comment))
        at = std::min(text.find('\n', at), text.size());
      break;
    case '(':
    case '[':
    case '{':
    case '<':
      open.push_back(mark);
      if (std::ssize(open) > deepest)
        return 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n'));
      break;
    case '>':
      if (open.ends_with('<') && text[at - 1] != '-')
        open.pop_back();
      break;
    case ')':
    case ']':
    case '}': // A `<` that is still open was a comparison.
      open.erase(open.find_last_not_of('<') + 1);
      open.resize(std::max<std::size_t>(open.size(), 1) - 1);
      break;
    default:
      break;
    }
  }
  return std::nullopt;
}

} // namespace lanescope::input
