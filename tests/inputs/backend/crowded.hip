// More running totals than a block of 1,024 lanes leaves registers for.
#include <hip/hip_runtime.h>

constexpr int count = 150;

__global__ void blend(const float* weights, float* data, int turns) {
  float totals[count];
#pragma unroll
  for (int i = 0; i < count; i++) totals[i] = threadIdx.x + i;
  for (int turn = 0; turn < turns; turn++) {
    float weight = weights[turn + threadIdx.x];
#pragma unroll
    for (int i = 0; i < count; i++) totals[i] = totals[i] * weight + totals[(i + 7) % count];
  }
  float sum = 0;
#pragma unroll
  for (int i = 0; i < count; i++) sum += totals[i];
  data[threadIdx.x] = sum;
}
