// cereal archives for the trace's byte form. docs/trace-format.md describes it.
#pragma once

#include "core/trace/Codec.h"

#include <cereal/cereal.hpp>

#include <cmath>
#include <concepts>
#include <string>
#include <string_view>

namespace lanescope::trace {

class Packer : public cereal::OutputArchive<Packer, cereal::AllowEmptyClassElision> {
public:
  Packer() : OutputArchive(this) {}

  void put(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7)
      bytes.push_back(static_cast<char>(number | 0x80));
    bytes.push_back(static_cast<char>(number));
  }

  std::string bytes;
};

class Unpacker : public cereal::InputArchive<Unpacker, cereal::AllowEmptyClassElision> {
public:
  explicit Unpacker(std::string_view bytes) : InputArchive(this), rest(bytes) {}

  std::uint64_t take() {
    std::uint64_t number = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1).front());
      number |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80)
        return number;
    }
    throw damaged("a number is too long");
  }

  std::string_view take(std::size_t count) {
    require(count);
    const std::string_view taken(rest.data(), count);
    rest.remove_prefix(count);
    return taken;
  }

  void require(std::size_t count) const {
    if (count > rest.size())
      throw damaged("a record is cut short");
  }

  std::string_view rest;
};

template <std::integral T>
void save(Packer& packer, const T& value) {
  const auto bits = static_cast<std::uint64_t>(value);
  if constexpr (std::is_signed_v<T>)
    packer.put(value < 0 ? ~(bits << 1) : bits << 1);
  else
    packer.put(bits);
}

template <std::integral T>
void load(Unpacker& unpacker, T& value) {
  const std::uint64_t bits = unpacker.take();
  if constexpr (std::is_signed_v<T>)
    value = static_cast<T>((bits & 1) != 0 ? ~(bits >> 1) : bits >> 1);
  else
    value = static_cast<T>(bits);
}

/// The only floats are times, and a finer one would be noise that does not compress.
inline constexpr double ticksPerSecond = 1e7;

inline void save(Packer& packer, const float& seconds) {
  packer.put(static_cast<std::uint64_t>(std::llround(seconds * ticksPerSecond)));
}

inline void load(Unpacker& unpacker, float& seconds) {
  seconds = static_cast<float>(static_cast<double>(unpacker.take()) / ticksPerSecond);
}

template <typename T>
void save(Packer& packer, const cereal::SizeTag<T>& tag) {
  packer.put(tag.size);
}

/// Each element takes a byte at least, so a false length is caught before it is allocated.
template <typename T>
void load(Unpacker& unpacker, cereal::SizeTag<T>& tag) {
  tag.size = unpacker.take();
  unpacker.require(tag.size);
}

template <typename T>
concept Characters =
    std::same_as<std::remove_cv_t<std::remove_pointer_t<std::remove_cvref_t<T>>>, char>;

template <Characters T>
void save(Packer& packer, const cereal::BinaryData<T>& data) {
  packer.bytes.append(static_cast<const char*>(data.data), data.size);
}

template <Characters T>
void load(Unpacker& unpacker, cereal::BinaryData<T>& data) {
  unpacker.take(data.size).copy(static_cast<char*>(data.data), data.size);
}

template <typename T>
void serialize(Packer& packer, cereal::NameValuePair<T>& pair) {
  packer(pair.value);
}

template <typename T>
void serialize(Unpacker& unpacker, cereal::NameValuePair<T>& pair) {
  unpacker(pair.value);
}

} // namespace lanescope::trace

CEREAL_SETUP_ARCHIVE_TRAITS(lanescope::trace::Unpacker, lanescope::trace::Packer)
