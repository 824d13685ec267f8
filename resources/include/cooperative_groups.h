// Groups of threads: a block, the grid, a cluster, and parts of a warp.
#pragma once
#pragma clang system_header

#include "lanescope/gpu.h"

// clang-format off
namespace cooperative_groups {
namespace __details {

using __lanescope::lanes;

LANESCOPE_DEVICE unsigned rank_in(dim3 place, dim3 extent) { return (place.z * extent.y + place.y) * extent.x + place.x; }
LANESCOPE_DEVICE unsigned volume(dim3 extent) { return extent.x * extent.y * extent.z; }
LANESCOPE_DEVICE lanes first_lanes(unsigned count) { return count >= 8 * sizeof(lanes) ? ~lanes(0) : (lanes(1) << count) - 1; }
LANESCOPE_DEVICE unsigned count_of(lanes mask) { return __builtin_popcountg(mask); }
/// The lanes of this thread's tile, in a warp that is cut into tiles of `count`.
LANESCOPE_DEVICE lanes tile_lanes(unsigned count) {
  return count >= warpSize ? first_lanes(warpSize) : first_lanes(count) << (__lane_id() & ~(count - 1));
}

/// The last block to arrive starts the next round.
LANESCOPE_DEVICE void sync_grid() {
  static unsigned arrived, round;
  __syncthreads();
  if (rank_in(threadIdx, blockDim) == 0) {
    const unsigned waiting = atomicAdd(&round, 0U), last = volume(gridDim) - 1;
    __threadfence();
    if (atomicInc(&arrived, last) == last) {
      __threadfence();
      atomicAdd(&round, 1U);
    }
    while (atomicAdd(&round, 0U) == waiting) {}
    __threadfence();
  }
  __syncthreads();
}

enum class kind : unsigned char { warp, block, grid, cluster };

} // namespace __details

/// Any group, for a function that takes whichever it is given.
class thread_group {
public:
  LANESCOPE_METHOD thread_group(__details::kind kind, __details::lanes mask = 0) : __kind(kind), __mask(mask) {}

  LANESCOPE_METHOD unsigned long long thread_rank() const;
  LANESCOPE_METHOD unsigned long long num_threads() const;
  LANESCOPE_METHOD unsigned long long size() const { return num_threads(); }
  LANESCOPE_METHOD bool is_valid() const { return true; }
  LANESCOPE_METHOD void sync() const;

  __details::kind __kind;
  __details::lanes __mask;
};

#define LANESCOPE_GROUP static LANESCOPE_METHOD

class thread_block : public thread_group {
public:
  struct arrival_token {};
  LANESCOPE_METHOD thread_block() : thread_group(__details::kind::block) {}

  LANESCOPE_GROUP void sync() { __syncthreads(); }
  LANESCOPE_GROUP arrival_token barrier_arrive() { return {}; }
  LANESCOPE_GROUP void barrier_wait(arrival_token&&) { sync(); }
  LANESCOPE_GROUP unsigned thread_rank() { return __details::rank_in(threadIdx, blockDim); }
  LANESCOPE_GROUP unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  LANESCOPE_GROUP unsigned size() { return num_threads(); }
  LANESCOPE_GROUP dim3 group_index() { return blockIdx; }
  LANESCOPE_GROUP dim3 thread_index() { return threadIdx; }
  LANESCOPE_GROUP dim3 dim_threads() { return blockDim; }
  LANESCOPE_GROUP dim3 group_dim() { return blockDim; }
};

class grid_group : public thread_group {
public:
  LANESCOPE_METHOD grid_group() : thread_group(__details::kind::grid) {}

  LANESCOPE_GROUP void sync() { __details::sync_grid(); }
  LANESCOPE_GROUP unsigned long long block_rank() {
    return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  LANESCOPE_GROUP unsigned long long num_blocks() { return (unsigned long long)gridDim.x * (gridDim.y * gridDim.z); }
  LANESCOPE_GROUP unsigned long long thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  LANESCOPE_GROUP unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  LANESCOPE_GROUP unsigned long long size() { return num_threads(); }
  LANESCOPE_GROUP dim3 block_index() { return blockIdx; }
  LANESCOPE_GROUP dim3 dim_blocks() { return gridDim; }
  LANESCOPE_GROUP dim3 group_dim() { return gridDim; }
#ifdef LANESCOPE_CLUSTERS
  LANESCOPE_GROUP dim3 cluster_index() { return __clusterIdx(); }
  LANESCOPE_GROUP dim3 dim_clusters() { return __clusterGridDimInClusters(); }
  LANESCOPE_GROUP unsigned long long cluster_rank() { return __details::rank_in(cluster_index(), dim_clusters()); }
  LANESCOPE_GROUP unsigned long long num_clusters() { return __details::volume(dim_clusters()); }
#endif
};

#ifdef LANESCOPE_CLUSTERS
class cluster_group : public thread_group {
public:
  struct arrival_token {};
  LANESCOPE_METHOD cluster_group() : thread_group(__details::kind::cluster) {}

  LANESCOPE_GROUP arrival_token barrier_arrive() { __cluster_barrier_arrive(); return {}; }
  LANESCOPE_GROUP void barrier_wait(arrival_token&& = {}) { __cluster_barrier_wait(); }
  LANESCOPE_GROUP void sync() { barrier_wait(barrier_arrive()); }
  LANESCOPE_GROUP unsigned block_rank() { return __clusterRelativeBlockRank(); }
  LANESCOPE_GROUP unsigned num_blocks() { return __clusterSizeInBlocks(); }
  LANESCOPE_GROUP unsigned thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  LANESCOPE_GROUP unsigned num_threads() { return num_blocks() * thread_block::size(); }
  LANESCOPE_GROUP unsigned size() { return num_threads(); }
  LANESCOPE_GROUP dim3 block_index() { return __clusterRelativeBlockIdx(); }
  LANESCOPE_GROUP dim3 dim_blocks() { return __clusterDim(); }
  LANESCOPE_GROUP dim3 dim_threads() {
    const dim3 blocks = dim_blocks();
    return dim3(blocks.x * blockDim.x, blocks.y * blockDim.y, blocks.z * blockDim.z);
  }
#ifndef __HIP__
  LANESCOPE_GROUP unsigned query_shared_rank(const void* address) { return __cluster_query_shared_rank(address); }
  template <typename _T>
  LANESCOPE_GROUP _T* map_shared_rank(_T* address, int rank) { return (_T*)__cluster_map_shared_rank(address, rank); }
#endif
};
LANESCOPE_DEVICE cluster_group this_cluster() { return {}; }
#define LANESCOPE_OF_CLUSTER(call) __kind == __details::kind::cluster ? cluster_group::call :
#else
#define LANESCOPE_OF_CLUSTER(call)
#endif

#define LANESCOPE_OF_KIND(call, ofWarp)                                                            \
  __kind == __details::kind::block ? thread_block::call                                            \
  : __kind == __details::kind::grid ? grid_group::call : LANESCOPE_OF_CLUSTER(call) ofWarp
inline LANESCOPE_METHOD unsigned long long thread_group::thread_rank() const {
  return LANESCOPE_OF_KIND(thread_rank(), __details::count_of(__mask & __details::first_lanes(__lane_id())));
}
inline LANESCOPE_METHOD unsigned long long thread_group::num_threads() const {
  return LANESCOPE_OF_KIND(num_threads(), __details::count_of(__mask));
}
inline LANESCOPE_METHOD void thread_group::sync() const { LANESCOPE_OF_KIND(sync(), __syncwarp(__mask)); }

/// What a tile of several warps needed before sm_80.
template <unsigned = 1024>
struct block_tile_memory {};

LANESCOPE_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned _Threads>
LANESCOPE_DEVICE thread_block this_thread_block(block_tile_memory<_Threads>&) { return {}; }
LANESCOPE_DEVICE grid_group this_grid() { return {}; }

template <typename _Group> LANESCOPE_DEVICE void sync(const _Group& group) { group.sync(); }
template <typename _Group> LANESCOPE_DEVICE void synchronize(const _Group& group) { group.sync(); }
template <typename _Group> LANESCOPE_DEVICE auto thread_rank(const _Group& group) { return group.thread_rank(); }
template <typename _Group> LANESCOPE_DEVICE auto group_size(const _Group& group) { return group.size(); }
template <typename _Group, typename _Function, typename... _Arguments>
LANESCOPE_DEVICE void invoke_one(const _Group& group, _Function&& function, _Arguments&&... arguments) {
  if (group.thread_rank() == 0)
    function(static_cast<_Arguments&&>(arguments)...);
}

} // namespace cooperative_groups
// clang-format on

#include "lanescope/tiles.h"
