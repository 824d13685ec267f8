// Copies and fills. One that names no stream waits until it is done.
#include "core/runtime/faces/Face.h"

namespace lanescope::runtime {
namespace {

using std::size_t;

Error inStream(Stream* stream, const std::function<Work(Device&)>& make) {
  return answer([&](Device& device) { device.streams.add(streamOf(stream), make(device)); });
}

Error atOnce(const std::function<Work(Device&)>& make, Stream* handle = nullptr) {
  return answer([&](Device& device) {
    Stream& stream = streamOf(handle);
    device.wait(Streams::endOf(stream));
    device.streams.add(stream, make(device));
    device.wait(Streams::endOf(stream));
  });
}

const void* inVariable(const void* symbol, size_t offset) {
  const Region& variable = variableOf(symbol);
  require(offset <= variable.size);
  return std::bit_cast<const void*>(variable.start + offset);
}

Pitched pitchedOf(const cudaPitchedPtr& memory, const cudaPos& at = {}) {
  const size_t layer = memory.pitch * memory.ysize;
  return {static_cast<char*>(memory.ptr) + at.z * layer + at.y * memory.pitch + at.x, memory.pitch,
          layer};
}

} // namespace

Work copyAs(int kind, Pitched to, Pitched from, Volume size) {
  Device& device = Device::get();
  require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault, Error::InvalidDirection);
  Work work = device.copy(to, from, size);
  // AMD's runtime goes by the pointers alone.
  const bool toDevice = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool fromDevice = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  if (size[0] > 0 &&
      ((toDevice && !device.regionOf(to.start)) || (fromDevice && !device.regionOf(from.start))) &&
      !limits().isAmd)
    throw Refusal{Error::InvalidValue, "a copy was refused: its direction names the device for a "
                                       "pointer that is the host's"};
  return work;
}

Work copyOf(const cudaMemcpy3DParms* copy) {
  require(copy && !copy->srcArray && !copy->dstArray);
  return copyAs(copy->kind, pitchedOf(copy->dstPtr, copy->dstPos),
                pitchedOf(copy->srcPtr, copy->srcPos),
                {copy->extent.width, copy->extent.height, copy->extent.depth});
}

/// Defines a function that waits, and its twin that takes a stream.
#define TWINS(DEFINE, name, work, ...)                                                             \
  DEFINE(name, __VA_ARGS__) {                                                                      \
    return atOnce([&]([[maybe_unused]] Device& device) { return work; });                          \
  }                                                                                                \
  DEFINE(name##Async, __VA_ARGS__, Stream* stream) {                                               \
    return inStream(stream, [&]([[maybe_unused]] Device& device) { return work; });                \
  }
#define HIP_API(name, ...) EXPORT(Error, hip##name, __VA_ARGS__)

// clang-format off
TWINS(API, Memcpy, copyAs(kind, {to}, {from}, {bytes, 1, 1}),
      void* to, const void* from, size_t bytes, int kind)
TWINS(API, Memcpy2D, copyAs(kind, {to, toPitch}, {from, fromPitch}, {width, height, 1}),
      void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height, int kind)
TWINS(API, Memcpy3D, copyOf(copy), const cudaMemcpy3DParms* copy)
TWINS(API, MemcpyPeer, device.copy({to}, {from}, {bytes, 1, 1}),
      void* to, int, const void* from, int, size_t bytes)
TWINS(API, MemcpyToSymbol, copyAs(kind, {inVariable(symbol, offset)}, {from}, {bytes, 1, 1}),
      const void* symbol, const void* from, size_t bytes, size_t offset, int kind)
TWINS(API, MemcpyFromSymbol, copyAs(kind, {to}, {inVariable(symbol, offset)}, {bytes, 1, 1}),
      void* to, const void* symbol, size_t bytes, size_t offset, int kind)
TWINS(HIP_API, MemcpyHtoD, device.copy({to}, {from}, {bytes, 1, 1}), void* to, const void* from, size_t bytes)
TWINS(HIP_API, MemcpyDtoH, device.copy({to}, {from}, {bytes, 1, 1}), void* to, const void* from, size_t bytes)
TWINS(HIP_API, MemcpyDtoD, device.copy({to}, {from}, {bytes, 1, 1}), void* to, const void* from, size_t bytes)

TWINS(API, Memset, device.fill({to}, value, 1, {bytes, 1, 1}), void* to, int value, size_t bytes)
TWINS(API, Memset2D, device.fill({to, pitch}, value, 1, {width, height, 1}),
      void* to, size_t pitch, int value, size_t width, size_t height)
TWINS(API, Memset3D, device.fill(pitchedOf(to), value, 1, {size.width, size.height, size.depth}),
      cudaPitchedPtr to, int value, cudaExtent size)
TWINS(HIP_API, MemsetD8, device.fill({to}, value, 1, {count, 1, 1}), void* to, unsigned char value, size_t count)
TWINS(HIP_API, MemsetD32, device.fill({to}, value, 4, {4 * count, 1, 1}), void* to, int value, size_t count)
// clang-format on

HIP_API(MemcpyWithStream, void* to, const void* from, size_t bytes, int kind, Stream* stream) {
  return atOnce([&](Device&) { return copyAs(kind, {to}, {from}, {bytes, 1, 1}); }, stream);
}

} // namespace lanescope::runtime
