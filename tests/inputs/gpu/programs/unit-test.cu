// Kernels under a test framework that is missing, with a slip in a host function.
// KERNELS: scale<double> scale<float>
// LEFT OUT: testing/framework.h
#include <testing/framework.h>

using namespace testing;

template <typename T>
__global__ void scale(T* data, T by) {
  data[threadIdx.x] *= by;
}

REGISTER_SUITE(Scale)

TEST(Scale, Doubles) {
  DeviceBuffer<double> data(32);
  scale<double><<<1, 32>>>(data.get(), 2.0);
  EXPECT_EQ(data[0], 0);
}

void floats() {
  float* data
  cudaMalloc(&data, 32 * sizeof(float));
  scale<<<1, 32>>>(data, 2.0f);
}
