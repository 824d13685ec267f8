// Objects that live on the device and have virtual functions, as in a small ray tracer.
// KERNELS: build demolish trace
#include <cfloat>

struct Point {
  __device__ Point(float x = 0, float y = 0) : x(x), y(y) {}
  float x, y;
};

struct texture {
  __device__ virtual ~texture() {}
  __device__ virtual float shade(Point at) const = 0;
};

struct Stripes : texture {
  __device__ float shade(Point at) const override { return fmodf(at.x, 2) < 1 ? 0 : FLT_MAX; }
};

__global__ void build(texture** made) { *made = new Stripes; }
__global__ void demolish(texture** made) { delete *made; }

__global__ void trace(texture** wall, float* picture) {
  __shared__ Point hits[64];
  hits[threadIdx.x] = {threadIdx.x, blockIdx.x};
  __syncthreads();
  picture[blockIdx.x * 64 + threadIdx.x] = (*wall)->shade(hits[63 - threadIdx.x]);
}
