// The device's variables, dynamic shared memory, votes and pinned memory in HIP.
// KERNELS: tally
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

__device__ float threshold;
__constant__ int2 range;

__global__ void tally(const __half* values, unsigned long long* counts) {
  HIP_DYNAMIC_SHARED(float, seen)
  seen[threadIdx.x] = __half2float(values[range.x + threadIdx.x]);
  __syncthreads();
  const unsigned long long above = __ballot(seen[blockDim.x - 1 - threadIdx.x] > threshold);
  if (threadIdx.x % warpSize == 0 && __any(above != 0)) atomicAdd(counts, __popcll(above));
}

int main() {
  hipDeviceProp_t properties;
  int lanes;
  if (hipGetDeviceProperties(&properties, 0) != hipSuccess) return 1;
  hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0);
  printf("%s has waves of %d\n", properties.gcnArchName, lanes);
  const float chosen = 0.5f;
  hipMemcpyToSymbol(HIP_SYMBOL(threshold), &chosen, sizeof chosen);
  __half* values;
  hipHostMalloc(&values, 256 * sizeof(__half), hipHostMallocMapped);
  hipLaunchKernelGGL(tally, 1, 256, 256 * sizeof(float), 0, values, nullptr);
  hipDeviceSynchronize();
  hipHostFree(values);
}
