// Dot products in half and bfloat16.
// KERNELS: dotBrain dotPairs
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__global__ void dotPairs(const half2* a, const half2* b, float* out, int n) {
  __shared__ half2 part[128];
  half2 sum = __float2half2_rn(0.f);
  for (int i = threadIdx.x; i < n; i += blockDim.x) sum = __hfma2(a[i], b[i], sum);
  part[threadIdx.x] = sum + __shfl_down_sync(0xffffffff, sum, 1);
  __syncthreads();
  if (threadIdx.x == 0) *out = __low2float(part[0]) + (float)hsqrt(__high2half(part[2]));
}

__global__ void dotBrain(const __nv_bfloat16* a, const __nv_bfloat16* b, __nv_bfloat16* out) {
  const __nv_bfloat16 each = a[threadIdx.x] * b[threadIdx.x];
  if (each > __float2bfloat16(0.0f)) atomicAdd(out, each);
}

int main() {
  half2* pairs;
  cudaMallocHost(&pairs, 128 * sizeof(half2));
  for (int i = 0; i < 128; ++i) pairs[i].x = pairs[i].y = static_cast<float>(rand() % 4);
  dotPairs<<<1, 128>>>(pairs, pairs, nullptr, 128);
}
