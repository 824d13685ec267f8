// A histogram whose bins lie in the shared memory of a whole cluster.
// KERNELS: count
// ONLY: sm_90
#include <cooperative_groups.h>

__global__ void count(int* bins, int perBlock, const int* values) {
  extern __shared__ int own[];
  auto cluster = cooperative_groups::this_cluster();
  own[threadIdx.x] = 0;
  cluster.sync();
  const int bin = values[cooperative_groups::this_grid().thread_rank()];
  atomicAdd(cluster.map_shared_rank(own, bin / perBlock) + bin % perBlock, 1);
  cluster.sync();
  atomicAdd(&bins[cluster.block_rank() * perBlock + threadIdx.x], own[threadIdx.x]);
}

int main() {
  cudaLaunchAttribute shape;
  shape.id = cudaLaunchAttributeClusterDimension;
  shape.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t launch = {0};
  launch.gridDim = 8;
  launch.blockDim = 64;
  launch.dynamicSmemBytes = 64 * sizeof(int);
  launch.attrs = &shape;
  launch.numAttrs = 1;
  cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize, 256);
  cudaLaunchKernelEx(&launch, count, nullptr, 64, nullptr);
}
