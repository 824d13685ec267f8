#include "core/text/Attributes.h"

#include "core/text/Lines.h"
#include "core/text/Tokens.h"

namespace lanescope::text {

std::vector<std::string_view> splitOutsideBrackets(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  int depth = 0;
  for (std::size_t start = 0, at = 0; at <= text.size(); ++at) {
    if (at == text.size() || (text[at] == separator && depth <= 0)) {
      if (const std::string_view part = trim(text.substr(start, at - start)); !part.empty())
        parts.push_back(part);
      start = at + 1;
    } else if (text[at] == '"') {
      at = std::min(text.find('"', at + 1), text.size() - 1);
    } else if (std::string_view("([{<").find(text[at]) != std::string_view::npos) {
      ++depth;
    } else if (std::string_view(")]}>").find(text[at]) != std::string_view::npos &&
               !text.substr(0, at + 1).ends_with("->")) {
      --depth;
    }
  }
  return parts;
}

std::vector<trace::Attribute> parseAttributes(std::string_view group) {
  std::vector<trace::Attribute> attributes;
  for (const std::string_view text : splitOutsideBrackets(group, ' ')) {
    const std::size_t end = std::min(text.starts_with('"') ? text.find('=', text.find('"', 1))
                                                           : text.find_first_of("(="),
                                     text.size());
    std::string_view value = text.substr(std::min(end + 1, text.size()));
    if (end < text.size() && text[end] == '(' && value.ends_with(')'))
      value.remove_suffix(1);
    attributes.push_back({unquoteName(text.substr(0, end)),
                          value.starts_with('"') ? unquoteName(value) : std::string(value),
                          std::string(text)});
  }
  return attributes;
}

} // namespace lanescope::text
