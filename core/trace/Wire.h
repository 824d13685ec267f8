// Records as Protocol Buffers messages, written and read by protozero straight from our own types.
// A type joins in by listing its fields, each with a tag that is never used for anything else:
//
//   template <> struct wire::Fields<Chunk> {
//     static void list(auto& v, auto&& f) { f(1, v.line), f(2, v.title); }
//   };
//
// A reader skips the tags that it does not know. A field that is absent is zero, empty or none, so
// a new field must mean "not known" by that.
#pragma once

#include "core/trace/Error.h"
#include "core/trace/Ids.h"

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

namespace lanescope::trace::wire {

using Tag = protozero::pbf_tag_type;

template <typename T>
struct Fields;

/// An array's elements have the tags from 1.
template <typename T, std::size_t Size>
struct Fields<std::array<T, Size>> {
  static void list(auto& array, auto&& field) {
    for (Tag i = 0; i < Size; ++i)
      field(i + 1, array[i]);
  }
};

/// A type that travels as one number, of which 0 is its "none".
template <typename T>
struct Number;

template <typename T>
  requires std::is_unsigned_v<T> || std::is_enum_v<T>
struct Number<T> {
  static std::uint64_t of(T value) { return static_cast<std::uint64_t>(value); }
  static T from(std::uint64_t number) { return static_cast<T>(number); }
};

template <std::signed_integral T>
struct Number<T> {
  static std::uint64_t of(T value) { return protozero::encode_zigzag64(value); }
  static T from(std::uint64_t number) { return static_cast<T>(protozero::decode_zigzag64(number)); }
};

template <typename Kind>
struct Number<Id<Kind>> {
  static std::uint64_t of(Id<Kind> id) { return std::uint32_t{id.value + 1}; }
  static Id<Kind> from(std::uint64_t number) { return Id<Kind>(number - 1); }
};

/// The only floats are times, and a finer one would be noise that does not compress.
template <>
struct Number<float> {
  static constexpr double ticksPerSecond = 1e7;
  static std::uint64_t of(float seconds) {
    return static_cast<std::uint64_t>(std::llround(seconds * ticksPerSecond));
  }
  static float from(std::uint64_t ticks) {
    return static_cast<float>(static_cast<double>(ticks) / ticksPerSecond);
  }
};

template <typename T>
concept Numeric = requires { sizeof(Number<T>); };
template <typename T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;
template <typename T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
/// Numbers in a row, under one tag.
template <typename T>
concept Packed =
    !std::same_as<T, std::string> && std::ranges::range<T> && Numeric<typename T::value_type>;

class Output {
public:
  explicit Output(std::string& bytes) : bytes_(bytes), writer_(bytes) {}

  /// Leaves out what is none, unless `always`.
  template <typename T>
  void operator()(Tag tag, const T& value, bool always = false) {
    if constexpr (Numeric<T>) {
      if (const std::uint64_t number = Number<T>::of(value); number != 0 || always)
        writer_.add_uint64(tag, number);
    } else if constexpr (std::same_as<T, std::string>) {
      if (!value.empty() || always)
        writer_.add_bytes(tag, value);
    } else if constexpr (Optional<T>) {
      if (value)
        (*this)(tag, *value, true);
    } else if constexpr (Packed<T>) {
      if (!always && value == T())
        return;
      nest(tag, always, [&] {
        for (const auto& each : value)
          protozero::add_varint_to_buffer(&bytes_, Number<typename T::value_type>::of(each));
      });
    } else if constexpr (List<T>) {
      for (const auto& each : value)
        (*this)(tag, each, true);
    } else {
      nest(tag, always, [&] { Fields<T>::list(value, Output(bytes_)); });
    }
  }

private:
  void nest(Tag tag, bool always, const auto& fill) {
    const std::size_t before = bytes_.size();
    {
      const protozero::pbf_writer part(writer_, tag); // Takes itself back if it stays empty.
      fill();
    }
    if (always && bytes_.size() == before)
      writer_.add_bytes(tag, "", 0);
  }

  std::string& bytes_;
  protozero::pbf_writer writer_;
};

/// Makes every field none, whatever its type starts it as.
template <typename T>
void clear(T& value) {
  if constexpr (Numeric<T>)
    value = Number<T>::from(0);
  else if constexpr (requires { sizeof(Fields<T>); })
    Fields<T>::list(value, [](Tag, auto& field) { clear(field); });
}

template <typename T>
void readMessage(protozero::pbf_reader message, T& value);

template <typename T>
void readField(protozero::pbf_reader& message, T& value) {
  using enum protozero::pbf_wire_type;
  if constexpr (Optional<T>) {
    readField(message, value.emplace());
  } else if (message.wire_type() != (Numeric<T> ? varint : length_delimited)) {
    throw damaged("a field has the wrong type");
  } else if constexpr (Numeric<T>) {
    value = Number<T>::from(message.get_uint64());
  } else if constexpr (std::same_as<T, std::string>) {
    value = message.get_bytes();
  } else if constexpr (Packed<T>) {
    for (std::size_t at = 0; const std::uint64_t number : message.get_packed_uint64())
      if constexpr (List<T>)
        value.push_back(Number<typename T::value_type>::from(number));
      else if (at < value.size())
        value[at++] = Number<typename T::value_type>::from(number);
  } else if constexpr (List<T>) {
    readField(message, value.emplace_back());
  } else {
    readMessage(message.get_message(), value);
  }
}

template <typename T>
void readMessage(protozero::pbf_reader message, T& value) {
  clear(value);
  while (message.next()) {
    bool known = false;
    Fields<T>::list(value, [&, wanted = message.tag()](Tag tag, auto& field) {
      if (tag == wanted) {
        readField(message, field);
        known = true;
      }
    });
    if (!known)
      message.skip();
  }
}

template <typename T>
std::string toBytes(const T& value) {
  std::string bytes;
  Fields<T>::list(value, Output(bytes));
  return bytes;
}

/// Throws TraceError.
template <typename T>
T fromBytes(std::string_view bytes) try {
  T value;
  readMessage({bytes.data(), bytes.size()}, value);
  return value;
} catch (const protozero::exception&) {
  throw damaged("a record is cut short");
}

} // namespace lanescope::trace::wire
