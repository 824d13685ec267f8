#include "core/launch/Buffer.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <regex>
#include <stdexcept>

namespace lanescope::launch {
namespace {

constexpr std::array elements{Element{i8, true},  Element{i16, true}, Element{i32, true},
                              Element{i64, true}, Element{i8},        Element{i16},
                              Element{i32},       Element{i64},       Element{f16},
                              Element{bf16},      Element{f32},       Element{f64}};

constexpr std::string_view npyMagic = "\x93NUMPY";

template <typename T, typename... Base>
std::optional<T> readWhole(std::string_view text, Base... base) {
  T value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value, base...);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

} // namespace

std::string nameOf(Element element) {
  return (element.type == bf16        ? "bf"
          : !element.type.isInteger() ? "f"
          : element.isSigned          ? "i"
                                      : "u") +
         std::to_string(element.type.bits);
}

std::optional<Element> elementNamed(std::string_view name) {
  for (const Element element : elements)
    if (nameOf(element) == name)
      return element;
  return std::nullopt;
}

std::optional<std::uint64_t> readNumber(std::string_view text, Type type) {
  if (text.starts_with('+'))
    text.remove_prefix(1);
  if (!type.isInteger()) {
    if (text.ends_with('f') && !text.ends_with("inf"))
      text.remove_suffix(1);
    const auto real = readWhole<double>(text);
    return real ? std::optional(bitsOf(*real, type)) : std::nullopt;
  }
  if (text == "true" || text == "false")
    return text == "true" ? 1 : 0;
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  const auto size = text.starts_with("0x") ? readWhole<std::uint64_t>(text.substr(2), 16)
                                           : readWhole<std::uint64_t>(text, 10);
  if (!size || *size > (negative ? type.signBit() : type.allOnes()))
    return std::nullopt;
  return (negative ? -*size : *size) & type.allOnes();
}

std::uint64_t Buffer::at(std::size_t index) const {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &bytes.at(index * element.type.bytes()), element.type.bytes());
  return bits;
}

void Buffer::add(std::uint64_t bits) {
  bytes.append(reinterpret_cast<const char*>(&bits), element.type.bytes());
}

std::string Buffer::spell(std::size_t index) const {
  return element.type.isInteger() && !element.isSigned ? std::to_string(at(index))
                                                       : launch::spell(at(index), element.type);
}

Buffer readNpy(std::string_view file) {
  constexpr std::size_t lengthAt = npyMagic.size() + 2;
  constexpr std::uint32_t longestHeader = 4096;
  if (!file.starts_with(npyMagic) || file.size() < lengthAt + 4)
    throw std::runtime_error("it is not a file of NumPy's");
  const std::size_t lengthBytes = file[npyMagic.size()] == 1 ? 2 : 4;
  std::uint32_t length = 0;
  std::memcpy(&length, &file[lengthAt], lengthBytes);
  const std::string header(file.substr(lengthAt + lengthBytes, std::min(length, longestHeader)));
  std::smatch type;
  std::smatch shape;
  if (!std::regex_search(header, type, std::regex(R"('descr': *'([<|>])([biuf])(\d)')")) ||
      !std::regex_search(header, shape, std::regex(R"('shape': *\(([\d, ]*)\))")))
    throw std::runtime_error("it holds no array of plain numbers");
  const auto element =
      elementNamed((type[2] == "b" ? "u" : type[2].str()) + std::to_string(8 * std::stoi(type[3])));
  if (!element || type[1] == ">")
    throw std::runtime_error("its numbers are of a kind that no GPU has: " + type[0].str());
  if (header.find("'fortran_order': True") != std::string::npos)
    throw std::runtime_error("it is in Fortran's order; save numpy.ascontiguousarray of it");
  long double bytes = element->type.bytes();
  const std::regex digits(R"(\d+)");
  for (std::sregex_iterator size(shape[1].first, shape[1].second, digits), end; size != end; ++size)
    bytes *= std::stold(size->str());
  file.remove_prefix(std::min(file.size(), lengthAt + lengthBytes + length));
  if (bytes != static_cast<long double>(file.size()))
    throw std::runtime_error("its length is not that of its shape");
  return {*element, std::string(file)};
}

std::string writeNpy(const Buffer& buffer) {
  constexpr std::size_t alignment = 64;
  if (buffer.element.type == bf16)
    throw std::runtime_error("NumPy has no bf16. Give the buffer as u16 to save its bits");
  const unsigned bytes = buffer.element.type.bytes();
  std::string header = std::string("{'descr': '") + (bytes == 1 ? '|' : '<') +
                       nameOf(buffer.element).front() + std::to_string(bytes) +
                       "', 'fortran_order': False, 'shape': (" + std::to_string(buffer.size()) +
                       ",), }";
  header.append(alignment - 1 - (npyMagic.size() + 4 + header.size()) % alignment, ' ') += '\n';
  return std::string(npyMagic) + '\1' + '\0' + static_cast<char>(header.size()) + '\0' + header +
         buffer.bytes;
}

} // namespace lanescope::launch
