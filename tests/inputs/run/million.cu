// A first program, for the benchmark. It prints how long it took.
#include <chrono>
#include <cstdio>
#include <vector>

__global__ void add(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

int main() {
  const auto start = std::chrono::steady_clock::now();
  constexpr int n = 1 << 20, bytes = n * sizeof(float);
  std::vector<float> host(n, 1.5f);
  float *a, *b, *c;
  for (float** each : {&a, &b, &c}) {
    cudaMalloc(each, bytes);
    cudaMemcpy(*each, host.data(), bytes, cudaMemcpyHostToDevice);
  }
  add<<<n / 256, 256>>>(a, b, c, n);
  cudaMemcpy(host.data(), c, bytes, cudaMemcpyDeviceToHost);
  printf("{\"main\": %g}\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  return host.back() == 3 ? 0 : 1;
}
