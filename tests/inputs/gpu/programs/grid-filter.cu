// Filters with one atomic a warp, and waits for the whole grid. The launch is cooperative.
// KERNELS: filter<float>
#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>
using namespace cooperative_groups;

__managed__ int kept;

__device__ int nextPlace() {
  coalesced_group active = coalesced_threads();
  int first;
  if (active.thread_rank() == 0) first = atomicAdd(&kept, active.size());
  return active.shfl(first, 0) + exclusive_scan(active, 1);
}

__device__ void meet(thread_group group) { group.sync(); }

template <typename T>
__global__ void filter(T* to, const T* from, int n) {
  grid_group grid = this_grid();
  for (auto i = grid.thread_rank(); i < n; i += grid.size())
    if (from[i] > 0) to[nextPlace()] = from[i];
  meet(tiled_partition(this_thread_block(), 8));
  grid.sync();
  if (grid.thread_rank() == 0) to[kept] = -1;
}

int main() {
  float *to = nullptr, *from = nullptr;
  int n = 0;
  void* arguments[] = {&to, &from, &n};
  cudaLaunchCooperativeKernel((void*)filter<float>, 4, 128, arguments);
}
