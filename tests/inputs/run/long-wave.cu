// For the benchmark: each wave runs over a million instructions, and its lanes part all the time.
__global__ void walk(unsigned* cells, int rounds) {
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x + 1;
  for (int round = 0; round < rounds; ++round) {
    x = x * 1664525 + 1013904223;
    if (x >> 30 == 0)
      cells[blockIdx.x * blockDim.x + threadIdx.x] += x;
  }
}

int main() {
  unsigned* cells;
  cudaMallocManaged(&cells, 64 * sizeof(unsigned));
  walk<<<2, 32>>>(cells, 120000);
  return cudaDeviceSynchronize();
}
