// Numbers of one type in a row: what a kernel is given, and what it leaves.
#pragma once

#include "core/launch/Number.h"

#include <optional>
#include <string>
#include <string_view>

namespace lanescope::launch {

struct Element {
  Type type;
  bool isSigned = false;
};

/// Such as "f32" or "u8".
std::optional<Element> elementNamed(std::string_view name);
std::string nameOf(Element element);

/// Nothing if the text is no number, or one that the type cannot hold. An integer may be spelt with
/// either sign.
std::optional<std::uint64_t> readNumber(std::string_view text, Type type);

struct Buffer {
  std::size_t size() const { return bytes.size() / element.type.bytes(); }
  std::uint64_t at(std::size_t index) const;
  void add(std::uint64_t bits);
  /// In the fewest digits that give the same bits again.
  std::string spell(std::size_t index) const;

  Element element;
  std::string bytes;
};

/// NumPy's format. Both throw std::runtime_error.
Buffer readNpy(std::string_view file);
std::string writeNpy(const Buffer& buffer);

} // namespace lanescope::launch
