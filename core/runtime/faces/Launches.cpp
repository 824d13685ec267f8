// Launching kernels, and what a program may ask and set of one.
#include "core/runtime/faces/Face.h"

namespace lanescope::runtime {
namespace {

Error launchIn(Stream* stream, const void* kernel, const launch::Shape& shape, void** arguments,
               bool cooperative) {
  return answer([&](Device& device) {
    device.streams.add(streamOf(stream),
                       device.launch(kernelOf(kernel), limits(), shape, arguments, cooperative));
  });
}

} // namespace

API(LaunchKernel, const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared,
    Stream* stream) {
  return launchIn(stream, kernel, {dimsOf(grid), dimsOf(block), {}, shared}, arguments, false);
}

API(LaunchCooperativeKernel, const void* kernel, dim3 grid, dim3 block, void** arguments,
    unsigned shared, Stream* stream) {
  return launchIn(stream, kernel, {dimsOf(grid), dimsOf(block), {}, shared}, arguments, true);
}

API(LaunchKernelExC, const cudaLaunchConfig_t* given, const void* kernel, void** arguments) {
  if (!given)
    return Error::InvalidValue;
  launch::Shape shape{dimsOf(given->gridDim), dimsOf(given->blockDim), {}, given->dynamicSmemBytes};
  bool cooperative = false;
  for (const cudaLaunchAttribute& each : std::span(given->attrs, given->numAttrs))
    if (const auto& size = each.val.clusterDim; each.id == cudaLaunchAttributeClusterDimension)
      shape.cluster = launch::Dims{size.x, size.y, size.z};
    else if (each.id == cudaLaunchAttributeCooperative)
      cooperative = each.val.cooperative != 0;
  return launchIn(reinterpret_cast<Stream*>(given->stream), kernel, shape, arguments, cooperative);
}

API(FuncGetAttributes, cudaFuncAttributes* attributes, const void* handle) {
  return answer([&](Device& device) {
    const simulator::Program& kernel = kernelOf(handle);
    const launch::Dims cluster = kernel.cluster.value_or(launch::Dims());
    cudaFuncAttributes& made = out(attributes);
    made.sharedSizeBytes = kernel.sharedBytes;
    made.constSizeBytes = made.cacheModeCA = 0;
    made.localSizeBytes = 0;
    for (const simulator::Extent& variable : kernel.functions.front().allocas)
      made.localSizeBytes += variable.size;
    made.maxThreadsPerBlock = kernel.mostThreads;
    made.numRegs = Limits::registersInThread;
    made.ptxVersion = made.binaryVersion = 10 * limits().major + limits().minor;
    made.maxDynamicSharedSizeBytes = limits().roomInShared(kernel, device.settings[&kernel]);
    made.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    std::tie(made.requiredClusterWidth, made.requiredClusterHeight, made.requiredClusterDepth) =
        std::tuple_cat(cluster);
  });
}

API(FuncSetAttribute, const void* handle, int which, int value) {
  return answer([&](Device& device) {
    const simulator::Program& kernel = kernelOf(handle);
    if (which == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      require(value >= 0 &&
              std::uint64_t{kernel.sharedBytes} + value <= limits().mostSharedInBlock);
      device.settings[&kernel].mostDynamicShared = value;
    } else if (which == cudaFuncAttributeNonPortableClusterSizeAllowed) {
      device.settings[&kernel].allowsLargeClusters = value != 0;
    }
  });
}

API(FuncSetCacheConfig, const void* handle) {
  return answer([&](Device&) { kernelOf(handle); });
}
ALSO(cudaFuncSetSharedMemConfig, cudaFuncSetCacheConfig);
ALSO(hipFuncSetSharedMemConfig, cudaFuncSetCacheConfig);

API(OccupancyMaxActiveBlocksPerMultiprocessor, unsigned* blocks, const void* handle, int threads,
    std::size_t shared) {
  return answer([&](Device&) {
    require(threads > 0);
    out(blocks) = limits().residentBlocks(kernelOf(handle), threads, shared);
  });
}
ALSO(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
     cudaOccupancyMaxActiveBlocksPerMultiprocessor);

EXPORT(Error, hipOccupancyMaxPotentialBlockSize, unsigned* blocks, unsigned* threads,
       const void* handle, std::size_t shared, unsigned most) {
  return answer([&](Device&) {
    const simulator::Program& kernel = kernelOf(handle);
    out(threads) = most > 0 ? std::min(most, kernel.mostThreads) : kernel.mostThreads;
    out(blocks) = Limits::multiprocessors * limits().residentBlocks(kernel, *threads, shared);
  });
}

} // namespace lanescope::runtime
