#include "core/text/References.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace lanescope::text {

void respellReferences(std::string_view text, std::string& out, const Respell& respell) {
  const char* const end = text.data() + text.size();
  const char* copied = text.data();
  for (const char* at = copied; at < end; ++at) {
    // Most of the text is passed over here.
    static constexpr auto isMark = [] {
      std::array<bool, 256> marks{};
      for (const char mark : std::string_view("\"#!@%"))
        marks[static_cast<unsigned char>(mark)] = true;
      return marks;
    }();
    if (!isMark[static_cast<unsigned char>(*at)])
      continue;
    Reference::Kind kind{};
    const char* digits = at + 1;
    switch (*at) {
    case '"': // LLVM escapes a quote as \22, so the next one ends the string.
      at = std::min(std::find(at + 1, end, '"'), end - 1);
      continue;
    case '#':
      kind = Reference::Kind::AttributeSet;
      digits += digits < end && *digits == '-';
      break;
    case '!':
      kind = Reference::Kind::Metadata;
      break;
    case '@':
      kind = Reference::Kind::Symbol;
      break;
    case '%':
      if (digits == end || *digits != '?')
        continue;
      ++digits;
      kind = Reference::Kind::Type;
      break;
    default:
      continue;
    }
    std::uint32_t id = 0;
    const auto [stop, error] = std::from_chars(digits, end, id);
    if (error != std::errc())
      continue;
    out.append(copied, at);
    respell({kind, id, {at, stop}}, out);
    copied = stop;
    at = stop - 1;
  }
  out.append(copied, end);
}

} // namespace lanescope::text
