#include "core/runtime/Limits.h"

#include "core/target/Occupancy.h"
#include "core/target/Target.h"

namespace lanescope::runtime {

using launch::spell;
using launch::volumeOf;

std::string brokenSizes(const simulator::Program& kernel, const launch::Shape& shape) {
  if (kernel.forbidsClusters && shape.cluster && volumeOf(*shape.cluster) > 1)
    return "with clusters, and promises to have none";
  const launch::Dims most = kernel.mostBlocks.value_or(shape.grid);
  for (const int axis : {0, 1, 2})
    if (most[axis] > 0 && shape.grid[axis] > most[axis])
      return "with a grid of " + spell(shape.grid) + ", and promises at most " + spell(most);
  return "";
}

Limits::Limits(const engine::Gpu& gpu) : gpu(gpu), isAmd(gpu.maker == builtins::Maker::Amd) {
  constexpr unsigned firstWithClusters = 9;
  major = isAmd ? gpu.generation : gpu.generation / 10;
  hasClusters = isAmd ? gpu.hasClusters : major == 0 || major >= firstWithClusters;
  if (isAmd) {
    minor = gpu.cpu.size() > 2 ? gpu.cpu.end()[-2] - '0' : 0;
    block[2] = threadsInBlock;
    grid.fill(grid[0]);
    sharedInBlock = mostSharedInBlock = sharedInMultiprocessor = gpu.sharedBytes;
    return;
  }
  minor = gpu.generation % 10;
  const target::Multiprocessor unit =
      target::multiprocessorOf(gpu.cpu).value_or(target::Multiprocessor{0, 64, 32, 48});
  threadsInMultiprocessor = unit.warps * gpu.waveSize;
  blocksInMultiprocessor = unit.blocks;
  sharedInMultiprocessor = std::uint64_t{unit.sharedKiB} << 10;
  mostSharedInBlock = major < 7 ? sharedInBlock : sharedInMultiprocessor - (major < 8 ? 0 : 1024);
}

unsigned Limits::residentBlocks(const simulator::Program& kernel, std::uint64_t threads,
                                std::uint64_t dynamicShared) const {
  if (threads == 0 || threads > kernel.mostThreads)
    return 0;
  const std::uint64_t lanes = (threads + gpu.waveSize - 1) / gpu.waveSize * gpu.waveSize;
  return std::min<std::uint64_t>(
      {blocksInMultiprocessor, threadsInMultiprocessor / lanes,
       sharedInMultiprocessor / std::max<std::uint64_t>(kernel.sharedBytes + dynamicShared, 1)});
}

std::uint64_t Limits::roomInShared(const simulator::Program& kernel,
                                   KernelSettings settings) const {
  return settings.mostDynamicShared.value_or(
      sharedInBlock - std::min<std::uint64_t>(sharedInBlock, kernel.sharedBytes));
}

launch::Shape Limits::admit(const simulator::Program& kernel, KernelSettings settings,
                            launch::Shape shape, bool cooperative) const {
  using enum Error;
  using std::to_string;
  const auto require = [](bool holds, Error error, const auto& reason, bool isPromise = false) {
    if (!holds)
      throw Refusal{error, reason(), isPromise};
  };
  const auto requireWithin = [&](const char* what, const launch::Dims& dims,
                                 const launch::Dims& most) {
    for (const int axis : {0, 1, 2})
      require(dims[axis] > 0 && dims[axis] <= most[axis], InvalidConfiguration, [&] {
        return std::string("its ") + what + " is " + spell(dims) +
               ", and must lie between 1,1,1 and " + spell(most);
      });
  };
  requireWithin("block", shape.block, block);
  requireWithin("grid", shape.grid, grid);
  const std::uint64_t threads = volumeOf(shape.block);
  require(
      threads <= kernel.mostThreads,
      threads > threadsInBlock ? InvalidConfiguration
      : isAmd                  ? LaunchFailure
                               : InvalidValue,
      [&] {
        return "its block has " + to_string(threads) + " threads, and " +
               (threads > threadsInBlock
                    ? "a block can have " + to_string(threadsInBlock)
                    : "the kernel is compiled for " + to_string(kernel.mostThreads));
      },
      threads <= threadsInBlock);
  require(
      kernel.block.value_or(shape.block) == shape.block, InvalidValue,
      [&] { return "the kernel requires a block of " + spell(kernel.block.value_or(shape.block)); },
      true);
  const std::uint64_t room = roomInShared(kernel, settings);
  require(shape.sharedBytes <= room, InvalidValue, [&] {
    return "it asks for " + to_string(shape.sharedBytes) +
           " bytes of shared memory, and can have " + to_string(room);
  });
  const std::uint64_t resident =
      std::uint64_t{multiprocessors} * residentBlocks(kernel, threads, shape.sharedBytes);
  require(!cooperative || volumeOf(shape.grid) <= resident, CooperativeLaunchTooLarge, [&] {
    return "it is cooperative, and only " + to_string(resident) + " blocks fit at once";
  });

  shape.cluster = shape.cluster ? shape.cluster : kernel.cluster;
  if (!shape.cluster)
    return shape;
  const launch::Dims& cluster = *shape.cluster;
  const std::uint32_t most = isAmd || settings.allowsLargeClusters ? 16 : 8;
  require(hasClusters || volumeOf(cluster) == 1, InvalidClusterSize,
          [&] { return gpu.cpu + " has no clusters"; });
  require(
      kernel.cluster.value_or(cluster) == cluster, InvalidClusterSize,
      [&] { return "the kernel requires a cluster of " + spell(kernel.cluster.value_or(cluster)); },
      true);
  for (const int axis : {0, 1, 2})
    require(cluster[axis] > 0 && shape.grid[axis] % cluster[axis] == 0, InvalidClusterSize, [&] {
      return "its cluster of " + spell(cluster) + " does not divide its grid of " +
             spell(shape.grid);
    });
  require(volumeOf(cluster) <= most, InvalidClusterSize,
          [&] { return "a cluster can have " + to_string(most) + " blocks"; });
  return shape;
}

} // namespace lanescope::runtime
