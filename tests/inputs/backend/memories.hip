#include <hip/hip_runtime.h>

__global__ void __launch_bounds__(128) mirror(int* data) {
  __shared__ short edge[64];
  __shared__ int tile[7000];
  for (int i = threadIdx.x; i < 7000; i += 128) tile[i] = data[i];
  edge[threadIdx.x % 64] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = tile[data[0]] + edge[63 - threadIdx.x % 64];
}

__global__ void histogram(const unsigned* keys, int* out, int n) {
  int bins[300];
  for (int i = 0; i < 300; i++) bins[i] = out[i];
  int unused = n * 3;
  for (int i = threadIdx.x; i < n; i += 64)
    bins[keys[i] % 300] += 1;
  out[threadIdx.x] = bins[5] + bins[17];
}
