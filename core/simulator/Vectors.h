// Handlers are plain loops over lanes, which the compiler makes vector instructions of. Each is
// compiled once for each kind of processor, and vectorised<>() picks one when a program is built.
#pragma once

#include "core/simulator/Wave.h"

#include <cstring>

namespace lanescope::simulator {

enum class VectorUnit : std::uint8_t { Plain, Avx2, Avx512 };

/// The processor's best, or the one that LANESCOPE_VECTORS names if that is lesser: plain or avx2.
VectorUnit vectorUnit();

template <auto Body>
struct Clones;

template <typename Result, typename... Parameters, Result (*Body)(Parameters...)>
struct Clones<Body> {
#ifdef __x86_64__
  [[gnu::target("avx2,fma,f16c,bmi,bmi2,lzcnt,popcnt"),
    gnu::flatten]] static Result withAvx2(Parameters... arguments) {
    return Body(arguments...);
  }

  [[gnu::target("avx512f,avx512vl,avx512bw,avx512dq,avx512cd,fma,f16c,bmi,bmi2,lzcnt,popcnt"),
    gnu::flatten]] static Result
  withAvx512(Parameters... arguments) {
    return Body(arguments...);
  }
#endif
};

template <auto Body>
decltype(Body) vectorised() {
#ifdef __x86_64__
  if (const VectorUnit unit = vectorUnit(); unit != VectorUnit::Plain)
    return unit == VectorUnit::Avx512 ? Clones<Body>::withAvx512 : Clones<Body>::withAvx2;
#endif
  return Body;
}

/// Lanes are worked on in so many at a time.
inline constexpr unsigned piece = 32;

template <std::size_t Size>
using Cell = std::conditional_t<(Size > 4), std::uint64_t, std::uint32_t>;

/// Writes the cells of those lanes whose bit is set.
template <typename T, std::size_t Count>
[[gnu::always_inline]] inline void blend(T* to, const std::array<T, Count>& from,
                                         std::uint32_t lanes) {
  if (lanes == ~0U >> (piece - Count)) {
    std::memcpy(to, from.data(), sizeof from);
    return;
  }
  std::array<T, Count> mixed;
  std::memcpy(mixed.data(), to, sizeof mixed);
  for (unsigned i = 0; i < Count; ++i) {
    const T fresh = from[i];
    const T old = mixed[i];
    mixed[i] = (lanes & 1U << i) != 0 ? fresh : old;
  }
  std::memcpy(to, mixed.data(), sizeof mixed);
}

/// Sets the row's active lanes to `valueOf(lane)`, which may be asked about inactive ones too.
template <typename T>
[[gnu::always_inline]] inline void fill(const Wave& wave, T* row, const auto& valueOf) {
  std::size_t first = 0;
  for (Mask lanes = wave.active; lanes != 0; lanes >>= piece, first += piece) {
    if (static_cast<std::uint32_t>(lanes) == 0)
      continue;
    std::array<T, piece> values;
    for (std::size_t i = 0; i < piece; ++i)
      values[i] = valueOf(first + i);
    blend(row + first, values, static_cast<std::uint32_t>(lanes));
  }
}

/// The active lanes for which `holds(lane)`, which may be asked about inactive ones too.
[[gnu::always_inline]] inline Mask lanesWhere(const Wave& wave, const auto& holds) {
  Mask lanes = 0;
  for (std::size_t first = 0; first < wave.width; first += piece) {
    std::uint32_t bits = 0;
    for (unsigned i = 0; i < piece; ++i)
      bits |= holds(first + i) ? 1U << i : 0;
    lanes |= Mask{bits} << first;
  }
  return lanes & wave.active;
}

/// The active lanes in which it is 1.
[[gnu::always_inline]] inline Mask lanesWith(const Wave& wave, Register condition) {
  return lanesWhere(wave, [row = wave.row<std::uint32_t>(condition)](std::size_t lane) {
    return row[lane] != 0;
  });
}

} // namespace lanescope::simulator
