// Most of the prelude, and some host code. It is CUDA as well as HIP.
__constant__ float weights[4];

__device__ __attribute__((noinline)) float weigh(float4 v) {
  return v.x * weights[0] + sqrt(v.y) / v.z - fmaxf(v.w, expf(v.x));
}

template <int N> __device__ float across(float x) {
  for (int by = N; by > 0; by /= 2)
    x += __shfl_down_sync(0xffffffff, x, by);
  return x;
}

__global__ void __launch_bounds__(256) total(const float4* in, float* out, int* counts, int n) {
  __shared__ float part[8];
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    switch (i % 3) {
    case 0: sum += weigh(in[i]); break;
    case 1: sum -= in[i].x * in[i].y; break;
    default: atomicAdd(counts + min(i, 7), __popcll(__ballot_sync(0xffffffff, sum > 0)));
    }
  sum = across<16>(sum);
  if (threadIdx.x % warpSize == 0)
    part[threadIdx.x / warpSize] = sum;
  __syncthreads();
  if (__any_sync(0xffffffff, sum > 1))
    atomicAdd(out, part[threadIdx.y & 7]);
}

void launch(const float4* in, float* out, int* counts) { total<<<dim3(4, 1), 256>>>(in, out, counts, 9); }
