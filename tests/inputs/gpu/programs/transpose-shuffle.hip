// A sample in AMD's manner, whose common header is missing.
// KERNELS: transpose<4>
// LEFT OUT: example_utils.hpp HIP_CHECK
#include "example_utils.hpp"

#include <hip/hip_runtime.h>

#include <vector>

template <unsigned int Width>
__global__ void transpose(float* out, const float* in) {
  const unsigned int x = hipThreadIdx_x, y = hipThreadIdx_y;
  if (x < Width && y < Width) out[x * Width + y] = __shfl(in[y * Width + x], y * Width + x);
}

int main() {
  constexpr unsigned int width = 4;
  constexpr unsigned int blocks = ceiling_div(width * width, 64);
  hipDeviceProp_t properties;
  HIP_CHECK(hipGetDeviceProperties(&properties, 0));
  std::vector<float> matrix(width * width);
  float *in{}, *out{};
  HIP_CHECK(hipMalloc(&in, sizeof(float) * matrix.size()));
  HIP_CHECK(hipMalloc(&out, sizeof(float) * matrix.size()));
  hipLaunchKernelGGL(HIP_KERNEL_NAME(transpose<width>), dim3(blocks), dim3(width, width), 0,
                     hipStreamDefault, out, in);
  HIP_CHECK(hipGetLastError());
  return error_exit_code;
}
