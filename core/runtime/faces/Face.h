// What the functions of CUDA's and HIP's runtimes have in common. Most differ only in their prefix,
// and are written once:
//
//   API(Free, void* memory) {
//     return answer([&](Device& device) { device.release(memory, {Region::Kind::Device}); });
//   }
#pragma once

#include "core/runtime/Device.h"

#include <algorithm>

// The structures are those that programs are compiled with, which have the vendors' layouts.
// NOLINTBEGIN: the names are the vendors'
struct dim3 {
  unsigned x, y, z;
};
namespace __lanescope {
template <typename T>
using element_of = T;
}
using std::min;
#define __API(name) cuda##name
#define __MAKER(forCuda, forHip) forCuda
#include <lanescope/host/api.h>
#define __API(name) hip##name
#define __MAKER(forCuda, forHip) forHip
#include <lanescope/host/api.h>
// NOLINTEND

namespace lanescope::runtime {

/// Locks the device, and makes an error of what `body` throws.
Error answer(const std::function<void(Device&)>& body);

/// Such as "cudaErrorAssert".
const char* cudaNameOf(Error error);

/// For a hint, which changes nothing that is modelled.
inline Error accept() {
  return answer([](Device&) {});
}

inline void require(bool holds, Error otherwise = Error::InvalidValue) {
  if (!holds)
    throw Refusal{otherwise};
}

/// What a result is written through.
template <typename T>
T& out(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// Null, and the other handles of the default stream, give that.
Stream& streamOf(Stream* handle);
/// Of the job's module.
const Limits& limits();
/// Of what the program has registered under the host's address.
const simulator::Program& kernelOf(const void* handle);
const Region& variableOf(const void* handle);

/// For a copy of the kind that the program names.
Work copyAs(int kind, Pitched to, Pitched from, Volume size);
Work copyOf(const cudaMemcpy3DParms* copy);

inline Work callOf(void (*function)(void*), void* data) {
  require(function != nullptr);
  return [=] { return function(data), true; };
}

inline launch::Dims dimsOf(dim3 size) {
  return {size.x, size.y, size.z};
}

} // namespace lanescope::runtime

// The headers have declared these symbols with each maker's own types, so they are defined here
// under other names.
#define EXPORT(Result, symbol, ...)                                                                \
  extern "C" [[gnu::visibility("default")]] Result symbol##Face(__VA_ARGS__) __asm__(#symbol);     \
  Result symbol##Face(__VA_ARGS__)
#define ALSO(symbol, original)                                                                     \
  extern "C" [[gnu::visibility("default"),                                                         \
               gnu::alias(#original)]] decltype(original##Face) symbol##Face __asm__(#symbol)
#define API(name, ...)                                                                             \
  extern "C" [[gnu::visibility("default"), gnu::alias("cuda" #name)]] Error hip##name##Face(       \
      __VA_ARGS__) __asm__("hip" #name);                                                           \
  EXPORT(Error, cuda##name, __VA_ARGS__)
