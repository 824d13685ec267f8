#include "core/builtins/Format.h"

#include "core/builtins/Families.h"

#include <charconv>
#include <cstring>

namespace lanescope::builtins {
namespace {

std::string_view take(std::string_view& text, std::string_view letters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(taken.size());
  return taken;
}

std::uint64_t bitsIn(std::string_view bytes) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), std::min(bytes.size(), sizeof bits));
  return bits;
}

/// A width or a precision.
std::optional<int> takeNumber(std::string_view& text,
                              const std::function<std::string(Wanted)>& next) {
  constexpr int most = 1 << 16;
  int number = 0;
  if (dropPrefix(text, "*"))
    number = static_cast<int>(bitsIn(next({})));
  else if (const std::string_view digits = take(text, "0123456789"); !digits.empty())
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
  else
    return std::nullopt;
  return std::clamp(number, -most, most);
}

template <typename T>
std::string printed(const std::string& conversion, T value) {
  std::string text(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

std::string printNumber(const std::string& head, std::string_view length, char letter,
                        std::string_view bytes) {
  const std::uint64_t bits = bitsIn(bytes);
  if (std::strchr("aAeEfFgG", letter))
    return printed(head + letter, launch::realOf(bits, bytes.size() == 2   ? f16
                                                       : bytes.size() == 4 ? f32
                                                                           : f64));
  if (letter == 'p')
    return printed(head + letter, std::bit_cast<void*>(bits));
  if (letter == 'c')
    return printed(head + letter, static_cast<int>(bits));
  const Type type = length == "hh"                     ? i8
                    : length == "h"                    ? i16
                    : length.empty() || length == "hl" ? i32
                                                       : i64;
  return printed(head + "ll" + letter, static_cast<long long>(letter == 'd' || letter == 'i'
                                                                  ? launch::signedOf(bits, type)
                                                                  : bits & type.allOnes()));
}

} // namespace

std::string format(std::string_view pattern, const std::function<std::string(Wanted)>& next) {
  std::string text;
  for (std::size_t percent = 0; (percent = pattern.find('%')) != std::string_view::npos;) {
    text += pattern.substr(0, percent);
    const std::string_view conversion = pattern.substr(percent);
    pattern.remove_prefix(percent + 1);
    std::string head = '%' + std::string(take(pattern, "-+ #0"));
    if (const auto width = takeNumber(pattern, next))
      head += std::to_string(*width);
    if (const int digits = dropPrefix(pattern, ".") ? takeNumber(pattern, next).value_or(0) : -1;
        digits >= 0)
      head += '.' + std::to_string(digits);
    const int count =
        dropPrefix(pattern, "v") ? std::clamp(takeNumber(pattern, next).value_or(1), 1, 16) : 1;
    const std::string_view length = take(pattern, "hlLzjt");
    const char letter = pattern.empty() ? '?' : pattern.front();
    pattern.remove_prefix(pattern.empty() ? 0 : 1);
    if (letter == '%') {
      text += '%';
    } else if (letter == 's') {
      text += printed(head + 's', next({8, true}).c_str());
    } else if (!std::strchr("diuoxXcpaAeEfFgG", letter)) {
      text += conversion.substr(0, conversion.size() - pattern.size());
    } else {
      const bool isInt = std::strchr("diuoxXc", letter) && (length.empty() || length[0] == 'h');
      const std::string bytes = next({isInt ? 4U : 8U});
      const std::size_t each = bytes.size() / (count == 3 ? 4 : count);
      for (int i = 0; i < count; ++i)
        text += (i > 0 ? "," : "") +
                printNumber(head, length, letter, std::string_view(bytes).substr(i * each, each));
    }
  }
  return text += pattern;
}

} // namespace lanescope::builtins
