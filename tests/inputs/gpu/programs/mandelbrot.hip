// Complex numbers, HIP's vector arithmetic, and a tile of a wave.
// KERNELS: escape
// ONLY: gfx942
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>

__global__ void escape(float4* pixels, float2 corner, float step) {
  const float2 place = corner + step * float2(threadIdx.x, blockIdx.x);
  hipFloatComplex z = make_hipFloatComplex(0, 0);
  int turns = 0;
  for (; turns < 255 && hipCabsf(z) < 2; ++turns) z = hipCaddf(hipCmulf(z, z), place);
  const auto wave = cooperative_groups::tiled_partition<64>(cooperative_groups::this_thread_block());
  pixels[threadIdx.x] += make_float4(turns, wave.shfl_xor(turns, 1), std::min(turns, 9), 1) / 255.f;
}
