// Lanes: Press F5 to run two sums, lane by lane.
#include <cstdio>

constexpr int threads = 128;

__global__ void everyOther(const int* in, int* sum) {
  __shared__ int s[threads];
  const unsigned t = threadIdx.x;
  s[t] = in[blockIdx.x * threads + t];
  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    if (t % (2 * d) == 0)
      s[t] += s[t + d];
  }
  if (t == 0)
    atomicAdd(sum, s[0]);
}

__global__ void packed(const int* in, int* sum) {
  __shared__ int s[threads];
  const unsigned t = threadIdx.x;
  s[t] = in[blockIdx.x * threads + t];
  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    const unsigned i = 2 * d * t;
    if (i < threads)
      s[i] += s[i + d];
  }
  if (t == 0)
    atomicAdd(sum, s[0]);
}

int main() {
  constexpr int blocks = 8;
  int *in, *sums;
  cudaMallocManaged(&in, blocks * threads * sizeof(int));
  cudaMallocManaged(&sums, 2 * sizeof(int));
  for (int i = 0; i < blocks * threads; ++i)
    in[i] = i;
  sums[0] = sums[1] = 0;
  everyOther<<<blocks, threads>>>(in, &sums[0]);
  packed<<<blocks, threads>>>(in, &sums[1]);
  cudaDeviceSynchronize();
  printf("%d and %d\n", sums[0], sums[1]);
}
