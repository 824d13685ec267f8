// An extension for a tensor library, whose host functions and launches are all made by macros.
// KERNELS: shrink_one<128> shrink_one<256> shrink_pair<128> shrink_pair<256>
// LEFT OUT: tensors/extension.h
#include <cuda_fp16.h>
#include <tensors/extension.h>

template <int Threads>
__global__ void shrink_one(float* row) {
  row[blockIdx.x * Threads + threadIdx.x] *= 0.5f;
}

template <int Threads>
__global__ void shrink_pair(half2* row) {
  half2& both = row[blockIdx.x * Threads + threadIdx.x];
  both = __hmul2(both, __float2half2_rn(0.5f));
}

#define REQUIRE_KIND(tensor, kind)                                                                 \
  if ((tensor).kind() != (kind)) {                                                                 \
    tensors::fail("wanted " #kind);                                                                \
  }

#define START(form, Element, threads)                                                              \
  shrink_##form<(threads)><<<rows.count(), (threads)>>>(static_cast<Element*>(rows.data()));

#define BINDING(form, Element, kind)                                                               \
  void shrink_##form##_rows(tensors::Tensor rows) {                                                \
    REQUIRE_KIND(rows, kind)                                                                       \
    if (rows.width() == 128) {                                                                     \
      START(form, Element, 128)                                                                    \
    } else {                                                                                       \
      START(form, Element, 256)                                                                    \
    }                                                                                              \
  }

BINDING(one, float, tensors::single)
BINDING(pair, half2, tensors::half)

TENSORS_MODULE(shrink, module) {
  module.add("one", &shrink_one_rows);
}
