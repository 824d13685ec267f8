// Tiles of one warp and of several, of which the host picks one as it runs.
// KERNELS: running<128> running<32> running<64>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

template <unsigned Width>
__global__ void running(int* values, int* totals) {
  const auto tile = cg::tiled_partition<Width>(cg::this_thread_block());
  const int own = values[threadIdx.x];
  values[threadIdx.x] = cg::exclusive_scan(tile, own);
  totals[tile.meta_group_rank()] = cg::reduce(tile, own, cg::plus<int>());
}

void start(int width, int* values, int* totals) {
  switch (width) {
  case 32: return running<32><<<1, 256>>>(values, totals);
  case 64: return running<64><<<1, 256>>>(values, totals);
  default: return running<128><<<1, 256>>>(values, totals);
  }
}
