// Each kernel has one thing that the optimiser leaves, on the line that says so.
extern "C" __global__ void longLoop(float* v) {
  float x = v[threadIdx.x];
  for (int i = 0; i < 400; ++i) // loop
    x = x * x + v[i];
  v[threadIdx.x] = x;
}

__device__ __noinline__ float cube(float x) { return x * x * x; }

extern "C" __global__ void calling(float* v) {
  v[threadIdx.x] = cube(v[threadIdx.x]); // call
}

extern "C" __global__ void keeping(float* v) {
  volatile float kept = v[0]; // variable
  v[1] = kept;
}

__device__ __attribute__((noinline)) void clear(float* where) {
  *where = 0; // pointer
}

extern "C" __global__ void pointing(float* v) {
  __shared__ float tile[32];
  clear(v + threadIdx.x);
  clear(tile + threadIdx.x);
  __syncthreads();
  v[32] = tile[3];
}

extern "C" __global__ void doubling(float* __restrict__ to, const float* __restrict__ from, int n) {
  for (int i = 0; i < n; ++i) // vector
    to[i] = 2 * from[i];
}
