// Memory of each kind. All of it is there at once, so pools and advice change nothing.
#include "core/runtime/faces/Face.h"

namespace lanescope::runtime {
namespace {

using Kind = Region::Kind;

Error allocate(void** memory, Kind kind, std::size_t bytes) {
  return answer([&](Device& device) {
    out(memory) = nullptr;
    *memory = device.allocate(kind, bytes);
  });
}

Error release(void* memory, std::initializer_list<Kind> kinds) {
  return answer([&](Device& device) {
    device.waitForAll();
    device.release(memory, kinds);
  });
}

std::size_t pitchFor(std::size_t width) {
  constexpr std::size_t alignment = 512;
  return (width + alignment - 1) / alignment * alignment;
}

bool isOfHost(const Region* region) {
  return region && (region->kind == Kind::Pinned || region->kind == Kind::Registered);
}

template <typename Attributes>
Error describePointer(Attributes* attributes, void* pointer) {
  return answer([&](Device& device) {
    const Region* const region = device.regionOf(pointer);
    const bool isManaged = region && region->kind == Kind::Managed;
    out(attributes) = {static_cast<decltype(Attributes::type)>(!region ? cudaMemoryTypeUnregistered
                                                               : isOfHost(region)
                                                                   ? cudaMemoryTypeHost
                                                               : isManaged ? cudaMemoryTypeManaged
                                                                           : cudaMemoryTypeDevice),
                       region ? 0 : cudaInvalidDeviceId, region ? pointer : nullptr,
                       !region || isManaged || isOfHost(region) ? pointer : nullptr};
    if constexpr (requires { attributes->isManaged; })
      attributes->isManaged = isManaged;
  });
}

/// The one pool has only its threshold.
std::uint64_t releaseThreshold = 0;

} // namespace

// clang-format off
API(Malloc, void** memory, std::size_t bytes) { return allocate(memory, Kind::Device, bytes); }
API(MallocAsync, void** memory, std::size_t bytes) { return allocate(memory, Kind::Device, bytes); }
API(MallocFromPoolAsync, void** memory, std::size_t bytes) { return allocate(memory, Kind::Device, bytes); }
API(MallocManaged, void** memory, std::size_t bytes) { return allocate(memory, Kind::Managed, bytes); }
API(MallocHost, void** memory, std::size_t bytes) { return allocate(memory, Kind::Pinned, bytes); }
ALSO(cudaHostAlloc, cudaMallocHost);
ALSO(hipHostAlloc, cudaMallocHost);
ALSO(hipHostMalloc, cudaMallocHost);
EXPORT(Error, cudaFree, void* memory) { return release(memory, {Kind::Device, Kind::Managed}); }
EXPORT(Error, hipFree, void* memory) { return release(memory, {Kind::Device, Kind::Managed, Kind::Pinned}); }
API(FreeHost, void* memory) { return release(memory, {Kind::Pinned}); }
ALSO(hipHostFree, cudaFreeHost);

API(MemPrefetchAsync) { return accept(); }
API(MemAdvise) { return accept(); }
API(StreamAttachMemAsync) { return accept(); }
API(MemPoolTrimTo) { return accept(); }
// clang-format on

API(FreeAsync, void* memory, Stream* stream) {
  return answer([&](Device& device) {
    // A graph keeps what was allocated while it was captured, since it may be launched again.
    if (streamOf(stream).capture)
      return;
    device.wait(Streams::endOf(streamOf(stream)));
    device.release(memory, {Kind::Device});
  });
}

API(MallocPitch, void** memory, std::size_t* pitch, std::size_t width, std::size_t height) {
  return answer([&](Device& device) {
    out(pitch) = pitchFor(width);
    out(memory) = device.allocate(Kind::Device, *pitch * height);
  });
}

API(Malloc3D, cudaPitchedPtr* memory, cudaExtent size) {
  return answer([&](Device& device) {
    const std::size_t pitch = pitchFor(size.width);
    out(memory) = {device.allocate(Kind::Device, pitch * size.height * size.depth), pitch,
                   size.width, size.height};
  });
}

API(HostRegister, void* memory, std::size_t bytes) {
  return answer([&](Device& device) {
    require(memory && bytes > 0);
    require(!device.regionOf(memory), Error::AlreadyRegistered);
    device.memory.adopt(Kind::Registered, memory, bytes);
  });
}

API(HostUnregister, void* memory) {
  return answer([&](Device& device) {
    require(device.regionOf(memory), Error::NotRegistered);
    device.waitForAll();
    device.release(memory, {Kind::Registered});
  });
}

API(HostGetDevicePointer, void** pointer, void* memory) {
  return answer([&](Device& device) {
    require(isOfHost(device.regionOf(memory)));
    out(pointer) = memory;
  });
}

API(HostGetFlags, unsigned* flags, void* memory) {
  return answer([&](Device& device) {
    require(isOfHost(device.regionOf(memory)));
    out(flags) = cudaHostAllocMapped;
  });
}

API(MemGetInfo, std::size_t* left, std::size_t* all) {
  return answer([&](Device& device) {
    out(all) = device.memory.capacity();
    out(left) = *all - device.memory.used();
  });
}

EXPORT(Error, cudaPointerGetAttributes, cudaPointerAttributes* attributes, void* pointer) {
  return describePointer(attributes, pointer);
}

EXPORT(Error, hipPointerGetAttributes, hipPointerAttribute_t* attributes, void* pointer) {
  return describePointer(attributes, pointer);
}

API(DeviceGetDefaultMemPool, void** pool) {
  return answer([&](Device&) { out(pool) = &releaseThreshold; });
}

API(MemPoolSetAttribute, void*, int which, const std::uint64_t* value) {
  return answer([&](Device&) {
    if (which == cudaMemPoolAttrReleaseThreshold)
      releaseThreshold = out(value);
  });
}

API(MemPoolGetAttribute, void*, int which, std::uint64_t* value) {
  return answer([&](Device&) {
    if (which != cudaMemPoolAttrReleaseThreshold)
      throw Refusal{Error::NotSupported, "the use of a memory pool is not modelled"};
    out(value) = releaseThreshold;
  });
}

API(GetSymbolAddress, void** address, const void* symbol) {
  return answer([&](Device&) { out(address) = std::bit_cast<void*>(variableOf(symbol).start); });
}

API(GetSymbolSize, std::size_t* bytes, const void* symbol) {
  return answer([&](Device&) { out(bytes) = variableOf(symbol).size; });
}

} // namespace lanescope::runtime
