// There is one device, with the limits of the GPU that the program was compiled for. Its clocks and
// its bus are round numbers that stand for nothing.
#include "core/runtime/faces/Face.h"

#include <cstring>

namespace lanescope::runtime {
namespace {

constexpr int cudaVersion = 13000;
constexpr int hipVersion = 70000000;

template <typename Properties>
Properties propertiesOf(const Device& device) {
  constexpr int kilohertz = 1000000;
  constexpr int registers = 1 << 16;
  const Limits& own = limits();
  Properties p{};
  std::snprintf(p.name, sizeof p.name, "Lanescope simulator (%s)", own.gpu.cpu.c_str());
  p.major = own.major;
  p.minor = own.minor;
  p.totalGlobalMem = device.memory.capacity();
  p.totalConstMem = 64 << 10;
  p.sharedMemPerBlock = own.sharedInBlock;
  p.sharedMemPerBlockOptin = own.mostSharedInBlock;
  p.sharedMemPerMultiprocessor = own.sharedInMultiprocessor;
  p.regsPerBlock = p.regsPerMultiprocessor = registers;
  p.warpSize = own.gpu.waveSize;
  p.memPitch = std::numeric_limits<int>::max();
  p.maxThreadsPerBlock = Limits::threadsInBlock;
  std::ranges::copy(own.block, p.maxThreadsDim);
  std::ranges::copy(own.grid, p.maxGridSize);
  p.multiProcessorCount = Limits::multiprocessors;
  p.maxThreadsPerMultiProcessor = own.threadsInMultiprocessor;
  p.maxBlocksPerMultiProcessor = own.blocksInMultiprocessor;
  p.textureAlignment = 512;
  p.texturePitchAlignment = 32;
  p.clockRate = p.memoryClockRate = kilohertz;
  p.memoryBusWidth = 256;
  p.l2CacheSize = 4 << 20;
  p.canMapHostMemory = p.concurrentKernels = p.asyncEngineCount = p.deviceOverlap =
      p.unifiedAddressing = p.streamPrioritiesSupported = p.managedMemory =
          p.concurrentManagedAccess = p.canUseHostPointerForRegisteredMem = p.cooperativeLaunch =
              p.hostRegisterSupported = p.memoryPoolsSupported = 1;
  p.clusterLaunch = own.hasClusters;
  if constexpr (requires { p.gcnArchName; }) {
    std::snprintf(p.gcnArchName, sizeof p.gcnArchName, "%s", own.gpu.cpu.c_str());
    p.maxSharedMemoryPerMultiProcessor = own.sharedInMultiprocessor;
    p.clockInstructionRate = kilohertz;
    std::memset(&p.arch, 0xff, sizeof p.arch);
    p.arch.hasSurfaceFuncs = p.arch.hasDynamicParallelism = 0;
  }
  return p;
}

struct Attribute {
  /// -1 where a maker lacks it.
  int forCuda = -1;
  int forHip = -1;
  std::int64_t value = 0;
};

#define BOTH(name, field)                                                                          \
  {cudaDevAttr##name, hipDeviceAttribute##name, static_cast<std::int64_t>(p.field)}

std::vector<Attribute> attributesOf(const cudaDeviceProp& p) {
  // clang-format off
  return {
      BOTH(MaxThreadsPerBlock, maxThreadsPerBlock), BOTH(MaxBlockDimX, maxThreadsDim[0]),
      BOTH(MaxBlockDimY, maxThreadsDim[1]), BOTH(MaxBlockDimZ, maxThreadsDim[2]),
      BOTH(MaxGridDimX, maxGridSize[0]), BOTH(MaxGridDimY, maxGridSize[1]),
      BOTH(MaxGridDimZ, maxGridSize[2]), BOTH(MaxSharedMemoryPerBlock, sharedMemPerBlock),
      BOTH(TotalConstantMemory, totalConstMem), BOTH(WarpSize, warpSize), BOTH(MaxPitch, memPitch),
      BOTH(MaxRegistersPerBlock, regsPerBlock), BOTH(ClockRate, clockRate),
      BOTH(TextureAlignment, textureAlignment), BOTH(CanMapHostMemory, canMapHostMemory),
      BOTH(ConcurrentKernels, concurrentKernels), BOTH(MemoryClockRate, memoryClockRate),
      BOTH(L2CacheSize, l2CacheSize), BOTH(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor),
      BOTH(AsyncEngineCount, asyncEngineCount), BOTH(UnifiedAddressing, unifiedAddressing),
      BOTH(ComputeCapabilityMajor, major), BOTH(ComputeCapabilityMinor, minor),
      BOTH(StreamPrioritiesSupported, streamPrioritiesSupported),
      BOTH(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor),
      BOTH(MaxRegistersPerMultiprocessor, regsPerMultiprocessor), BOTH(ManagedMemory, managedMemory),
      BOTH(ConcurrentManagedAccess, concurrentManagedAccess),
      BOTH(CooperativeLaunch, cooperativeLaunch), BOTH(MemoryPoolsSupported, memoryPoolsSupported),
      {cudaDevAttrMultiProcessorCount, hipDeviceAttributeMultiprocessorCount, p.multiProcessorCount},
      {cudaDevAttrGlobalMemoryBusWidth, hipDeviceAttributeMemoryBusWidth, p.memoryBusWidth},
      {cudaDevAttrMaxBlocksPerMultiprocessor, hipDeviceAttributeMaxBlocksPerMultiProcessor, p.maxBlocksPerMultiProcessor},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, -1, static_cast<std::int64_t>(p.sharedMemPerBlockOptin)},
      {cudaDevAttrGpuOverlap, -1, p.deviceOverlap}, {cudaDevAttrClusterLaunch, -1, p.clusterLaunch},
      {-1, hipDeviceAttributeClockInstructionRate, p.clockRate},
      {-1, hipDeviceAttributeWallClockRate, p.clockRate}};
  // clang-format on
}

Error aboutDevice(int number, const std::function<void(Device&)>& body) {
  return answer([&](Device& device) {
    require(number == 0, Error::InvalidDevice);
    body(device);
  });
}

/// What is not listed is an ability that the device lacks.
Error giveAttribute(int* value, int which, int Attribute::* maker, int number) {
  return aboutDevice(number, [&](Device& device) {
    const std::vector<Attribute> all = attributesOf(propertiesOf<cudaDeviceProp>(device));
    const auto found = std::ranges::find(all, which, maker);
    out(value) = found == all.end() ? 0 : static_cast<int>(found->value);
  });
}

template <typename T>
Error give(T* place, T value) {
  return answer([&](Device&) { out(place) = value; });
}

/// By cudaLimit: the stack, printf's buffer and the heap first. They are kept, and limit nothing.
std::array<std::size_t, 8> sizes{1 << 10, 1 << 20, 8 << 20};

} // namespace

const Limits& limits() {
  static const Limits& own = *new Limits(Device::get().module().gpu());
  return own;
}

EXPORT(Error, cudaGetDeviceProperties, cudaDeviceProp* properties, int number) {
  return aboutDevice(
      number, [&](Device& device) { out(properties) = propertiesOf<cudaDeviceProp>(device); });
}

EXPORT(Error, hipGetDeviceProperties, hipDeviceProp_t* properties, int number) {
  return aboutDevice(
      number, [&](Device& device) { out(properties) = propertiesOf<hipDeviceProp_t>(device); });
}

EXPORT(Error, cudaDeviceGetAttribute, int* value, int which, int number) {
  return giveAttribute(value, which, &Attribute::forCuda, number);
}

EXPORT(Error, hipDeviceGetAttribute, int* value, int which, int number) {
  return giveAttribute(value, which, &Attribute::forHip, number);
}

EXPORT(Error, hipDeviceGetName, char* name, int length, int number) {
  return aboutDevice(number, [&](Device& device) {
    std::snprintf(&out(name), std::max(length, 0), "%s",
                  propertiesOf<hipDeviceProp_t>(device).name);
  });
}

EXPORT(Error, hipDeviceTotalMem, std::size_t* bytes, int number) {
  return aboutDevice(number, [&](Device& device) { out(bytes) = device.memory.capacity(); });
}

EXPORT(Error, hipDeviceComputeCapability, unsigned* major, unsigned* minor, int number) {
  return aboutDevice(number, [&](Device&) {
    out(major) = limits().major;
    out(minor) = limits().minor;
  });
}

EXPORT(Error, hipDeviceGet, int* handle, int number) {
  return aboutDevice(number, [&](Device&) { out(handle) = number; });
}

API(DeviceGetPCIBusId, char* text, int length, int number) {
  return aboutDevice(
      number, [&](Device&) { std::snprintf(&out(text), std::max(length, 0), "0000:00:00.0"); });
}

API(DeviceSynchronize) {
  return answer([](Device& device) { device.waitForAll(); });
}

API(DeviceGetLimit, std::size_t* size, unsigned which) {
  return answer([&](Device&) {
    require(which < sizes.size());
    out(size) = sizes[which];
  });
}

API(DeviceSetLimit, unsigned which, std::size_t size) {
  return answer([&](Device&) {
    require(which < sizes.size());
    sizes[which] = size;
  });
}

// clang-format off
API(SetDevice, int number) { return aboutDevice(number, [](Device&) {}); }
API(GetDeviceCount, int* count) { return give(count, 1); }
API(GetDevice, int* number) { return give(number, 0); }
API(ChooseDevice, int* number) { return give(number, 0); }
API(GetDeviceFlags, int* flags) { return give<int>(flags, cudaDeviceMapHost); }
API(DeviceGetCacheConfig, int* choice) { return give(choice, 0); }
API(DeviceGetSharedMemConfig, int* choice) { return give<int>(choice, cudaSharedMemBankSizeFourByte); }
API(DeviceCanAccessPeer, int* can) { return give(can, 0); }
API(DeviceEnablePeerAccess) { return aboutDevice(-1, {}); }
API(DeviceDisablePeerAccess) { return answer([](Device&) { throw Refusal{Error::PeerAccessNotEnabled}; }); }
EXPORT(Error, cudaRuntimeGetVersion, int* version) { return give(version, cudaVersion); }
EXPORT(Error, hipRuntimeGetVersion, int* version) { return give(version, hipVersion); }
ALSO(cudaDriverGetVersion, cudaRuntimeGetVersion);
ALSO(hipDriverGetVersion, hipRuntimeGetVersion);

EXPORT(Error, hipInit) { return accept(); }
API(SetDeviceFlags) { return accept(); }
API(DeviceSetCacheConfig) { return accept(); }
API(DeviceSetSharedMemConfig) { return accept(); }
API(ProfilerStart) { return accept(); }
API(ProfilerStop) { return accept(); }
// clang-format on

} // namespace lanescope::runtime
