// Random points in a square, and a generic loop that takes a lambda.
// KERNELS: each seed
// LEFT OUT: course/plot.h plot
#include <curand_kernel.h>

#include "course/plot.h"

__global__ void seed(curandState* states) { curand_init(7, threadIdx.x, 0, states + threadIdx.x); }

template <typename Body>
__global__ void each(int n, Body body) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) body(i);
}

int main() {
  curandState* states;
  unsigned long long* hits;
  cudaMalloc(&states, 64 * sizeof(curandState));
  cudaMallocManaged(&hits, sizeof *hits);
  seed<<<1, 64>>>(states);
  plot::Figure figure;
  each<<<1, 64>>>(figure.points(), [=] __device__(int) {
    const float x = curand_uniform(states + threadIdx.x), y = curand_uniform(states + threadIdx.x);
    if (hypotf(x, y) < 1) atomicAdd(hits, 1ULL);
  });
  figure.show(*hits);
}
