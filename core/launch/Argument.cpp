#include "core/launch/Argument.h"

#include <algorithm>
#include <cstring>
#include <random>
#include <stdexcept>

namespace lanescope::launch {
namespace {

void readValues(std::string_view list, Argument& argument) {
  const Element element = argument.values.element;
  for (std::size_t start = 0; start <= list.size();) {
    const std::string_view word = list.substr(start, list.find(',', start) - start);
    const auto bits = readNumber(word, element.type);
    if (!bits)
      throw std::invalid_argument("'" + std::string(word) + "' is no " + nameOf(element));
    argument.values.add(*bits);
    start += word.size() + 1;
  }
  if (const std::size_t given = argument.values.size(); given != 1 && given != argument.count)
    throw std::invalid_argument("it has " + std::to_string(given) + " values for " +
                                std::to_string(argument.count) + " places");
}

} // namespace

Dims readDims(const std::string& text) {
  Dims dims{1, 1, 1};
  std::string rest = text + ',';
  std::erase(rest, ' ');
  for (std::size_t axis = 0; !rest.empty(); ++axis, rest.erase(0, rest.find(',') + 1)) {
    const std::uint64_t size = readNumber(rest.substr(0, rest.find(',')), i32).value_or(0);
    if (axis >= dims.size() || size == 0 || rest.starts_with('-'))
      throw std::invalid_argument("it takes X, X,Y or X,Y,Z, each from 1, not '" + text + "'");
    dims[axis] = size;
  }
  return dims;
}

Argument Argument::parse(std::string_view text) {
  constexpr Type counts = integer(48);
  Argument argument{.text = std::string(text)};
  std::erase(argument.text, ' ');
  text = argument.text;
  if (readNumber(text, i64) || readNumber(text, f64))
    return argument;

  const std::size_t open = text.find('[');
  const std::size_t close = text.find(']');
  if (open > close || close == std::string_view::npos ||
      (close + 1 < text.size() && text[close + 1] != '='))
    throw std::invalid_argument(
        "give a number, a buffer such as f32[1024]=0, a .npy file or shared[BYTES]");
  const std::string name(text.substr(0, open));
  const auto element = elementNamed(name == "shared" ? "u8" : name);
  if (!element)
    throw std::invalid_argument("'" + name +
                                "' is none of i8 to i64, u8 to u64, f16, bf16, f32 and f64");
  const auto count = readNumber(text.substr(open + 1, close - open - 1), counts);
  if (!count || *count == 0 || *count >= counts.signBit())
    throw std::invalid_argument("its size must be a whole number from 1");
  argument.kind = name == "shared" ? Kind::Shared : Kind::Buffer;
  argument.count = *count;
  argument.values.element = *element;
  if (close + 1 == text.size())
    return argument;
  if (argument.kind == Kind::Shared)
    throw std::invalid_argument("shared memory cannot be given values");
  const std::string_view list = text.substr(close + 2);
  argument.fill = list == "iota" ? Fill::Iota : list == "random" ? Fill::Random : Fill::Repeat;
  if (argument.fill == Fill::Repeat)
    readValues(list, argument);
  return argument;
}

void Argument::fillIn(std::span<std::byte> memory, unsigned seed) const {
  const Type type = values.element.type;
  if (fill == Fill::Unwritten ||
      (fill == Fill::Repeat && values.bytes.find_first_not_of('\0') == std::string::npos))
    return;
  if (fill == Fill::Repeat) {
    std::memcpy(memory.data(), values.bytes.data(), values.bytes.size());
    for (std::uint64_t done = values.bytes.size(); done < bytes(); done *= 2)
      std::memcpy(&memory[done], memory.data(), std::min(done, bytes() - done));
    return;
  }
  // The standard fixes the generator's numbers, but not those of its distributions.
  constexpr unsigned wholeNumbers = 100;
  const unsigned steps = type.bits == 16 ? 1U << 8 : 1U << 24;
  std::mt19937 random(seed);
  for (std::uint64_t index = 0; index < count; ++index) {
    const std::uint64_t bits =
        type.isInteger()     ? (fill == Fill::Iota ? index : random() % wholeNumbers)
        : fill == Fill::Iota ? bitsOf(index, type)
                             : bitsOf(static_cast<double>(random() % steps) / steps, type);
    std::memcpy(&memory[index * type.bytes()], &bits, type.bytes());
  }
}

} // namespace lanescope::launch
