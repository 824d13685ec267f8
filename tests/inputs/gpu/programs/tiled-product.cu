// A sample whose helper headers are missing. Only launches instantiate its kernel.
// KERNELS: product<16> product<32>
// LEFT OUT: helper_cuda.h helper_functions.h checkCudaErrors
#include <cuda_runtime.h>
#include <helper_cuda.h>
#include <helper_functions.h>

template <int Tile>
__global__ void product(float* c, const float* a, const float* b, int n) {
  __shared__ float left[Tile][Tile], right[Tile][Tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * Tile + y, column = blockIdx.x * Tile + x;
  float sum = 0;
  for (int at = 0; at < n; at += Tile) {
    left[y][x] = a[row * n + at + x];
    right[y][x] = b[(at + y) * n + column];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < Tile; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

int main(int argc, char** argv) {
  int device = findCudaDevice(argc, (const char**)argv);
  int n = getCmdLineArgumentInt(argc, (const char**)argv, "n"), tile = 32;
  StopWatchInterface* timer = NULL;
  sdkCreateTimer(&timer);
  float *a, *b, *c;
  checkCudaErrors(cudaMalloc(&a, n * n * sizeof(float)));
  checkCudaErrors(cudaMalloc(&b, n * n * sizeof(float)));
  checkCudaErrors(cudaMalloc(&c, n * n * sizeof(float)));
  dim3 threads(tile, tile);
  dim3 grid(iDivUp(n, tile), iDivUp(n, tile));
  if (checkCmdLineFlag(argc, (const char**)argv, "small"))
    product<16><<<grid, threads>>>(c, a, b, n);
  else
    product<32><<<grid, threads>>>(c, a, b, n);
  getLastCudaError("the launch failed");
  printf("device %d took %f ms\n", device, sdkGetTimerValue(&timer));
}
