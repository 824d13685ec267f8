// A stencil whose weights only the host writes, in a function that does not compile.
// KERNELS: blur
// LEFT OUT: ../common/book.h HANDLE_ERROR
#include "../common/book.h"

#define RADIUS 2

static __constant__ float weights[2 * RADIUS + 1];

__global__ void blur(const float* in, float* out, size_t pitch, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const float* row = (const float*)((const char*)in + blockIdx.y * pitch);
  float total = 0;
  for (int d = -RADIUS; d <= RADIUS; d++)
    total = fmaf(weights[d + RADIUS], row[min(max(x + d, 0), width - 1)], total);
  out[blockIdx.y * width + x] = __saturatef(total);
}

int main(void) {
  const float chosen[] = {0.1f, 0.2f, 0.4f, 0.2f, 0.1f};
  float *in, *out;
  size_t pitch;
  HANDLE_ERROR(cudaMemcpyToSymbol(weights, chosen, sizeof chosen));
  HANDLE_ERROR(cudaMallocPitch((void**)&in, &pitch, 512 * sizeof(float), 512));
  HANDLE_ERROR(cudaMalloc((void**)&out, 512 * 512 * sizeof(float)));
  blur<<<dim3(4, 512), 128>>>(in, out, pitch, 512);
}
