// Bodies that attract each other, with the samples' vector arithmetic and a window that is missing.
// KERNELS: advance
// LEFT OUT: course/window.h VertexBuffer
#include <helper_math.h>

#include "course/window.h"

__device__ float3 pull(float4 on, float4 by) {
  const float3 gap = make_float3(by) - make_float3(on);
  const float inverse = rsqrtf(dot(gap, gap) + 1e-9f);
  return gap * (by.w * inverse * inverse * inverse);
}

__global__ void advance(float4* places, float3* speeds, float dt, int n) {
  const uint i = __umul24(blockIdx.x, blockDim.x) + threadIdx.x;
  float3 force = make_float3(0.0f);
  for (int j = 0; j < n; j++) force += pull(places[i], places[j]);
  speeds[i] = clamp(speeds[i] + dt * force, -1.0f, 1.0f);
}

class Viewer : public Window {
public:
  void draw() override;

private:
  VertexBuffer bodies_;
};

void Viewer::draw() { advance<<<8, 128>>>(bodies_.map<float4>(), nullptr, 0.01f, 1024); }

int main() { return Viewer().run(); }
