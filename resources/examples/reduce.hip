// A HIP kernel: Follow a line to assembly.

static __device__ __attribute__((noinline))
float scale(float x, int n) {
  return x / n;
}

__global__ __attribute__((cluster_dims(2, 2, 1)))
void mean(const float* in, float* out, int n) {
  __shared__ float sums[256];
  int t = threadIdx.x;
  int first = blockIdx.x * blockDim.x;
  sums[t] = first + t < n ? in[first + t] : 0;
  for (int k = blockDim.x / 2; k; k /= 2) {
    __syncthreads();
    if (t < k)
      sums[t] += sums[t + k];
  }
  if (t == 0)
    out[blockIdx.x] = scale(sums[0], n);
}
