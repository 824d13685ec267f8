// The hash behind fingerprints: one multiplication for each word.
#pragma once

#include "core/engine/llvm/Fingerprint.h"

#include <llvm/Support/xxhash.h>

#include <bit>

namespace lanescope::engine {

class Mixer {
public:
  /// Numbers, enumerations, addresses and strings.
  template <typename... Ts>
  void add(const Ts&... values) {
    (addOne(values), ...);
  }

  Fingerprint result() const { return state_; }

protected:
  /// The fingerprint of a part by itself.
  Fingerprint apart(const auto& hash) {
    const std::uint64_t outer = std::exchange(state_, 1);
    hash();
    return std::exchange(state_, outer);
  }

private:
  template <typename T>
  void addOne(const T& value) {
    std::uint64_t word = 0;
    if constexpr (std::is_same_v<T, llvm::StringRef>)
      word = value.empty() ? 0 : llvm::xxh3_64bits(value);
    else if constexpr (std::is_pointer_v<T>)
      word = std::bit_cast<std::uintptr_t>(value);
    else
      word = static_cast<std::uint64_t>(value);
    constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;
    state_ = (std::rotl(state_, 29) ^ word) * goldenRatio;
  }

  std::uint64_t state_ = 1;
};

} // namespace lanescope::engine
