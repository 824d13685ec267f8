// A first lesson: the device's properties, and a greeting from each thread. It uses names that CUDA 13
// has dropped.
// KERNELS: hello
#include "cuda_runtime.h"
#include "device_launch_parameters.h"

__global__ void hello(int limit) {
  assert(threadIdx.x < limit);
  printf("thread %d of block %d at %ld\n", threadIdx.x, blockIdx.x, (long)clock());
}

int main() {
  int count;
  cudaGetDeviceCount(&count);
  for (int i = 0; i < count; i++) {
    cudaDeviceProp p;
    cudaGetDeviceProperties(&p, i);
    printf("%s: sm_%d%d, %d kHz, %zu bytes, overlap %d\n", p.name, p.major, p.minor, p.clockRate,
           p.totalGlobalMem, p.deviceOverlap);
  }
  hello<<<2, 4>>>(4);
  if (cudaThreadSynchronize() != cudaSuccess) exit(EXIT_FAILURE);
  cudaDeviceReset();
}
