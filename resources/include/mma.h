// nvcuda::wmma: a warp's product of small matrices on NVIDIA's tensor cores.
#pragma once
#pragma clang system_header

#include "cuda_bf16.h"

// clang-format off
#ifndef __HIP__
namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}

/// Each lane holds `num_elements` of the matrix, in an order that is not documented.
template <typename _Use, int _M, int _N, int _K, typename _T, typename _Layout = void>
class fragment;

template <typename _T, int _Count>
struct alignas(8) __elements {
  enum { num_elements = _Count, num_storage_elements = _Count };
  typedef _T element_type;
  typedef _T storage_element_type;
  _T x[_Count];
};

template <typename _T, int _Count>
LANESCOPE_DEVICE void fill_fragment(__elements<_T, _Count>& matrix, __lanescope::given<_T> value) {
#pragma unroll
  for (int i = 0; i < _Count; ++i)
    matrix.x[i] = value;
}

LANESCOPE_DEFAULT float __float_to_tf32(float x) { return __int_as_float(__nvvm_f2tf32_rna(x)); }

// The functions are templates, so that only those that are used need this GPU's instructions. `Word`
// is the type in which clang's builtins take the registers.
#define LANESCOPE_FACTOR(Use, M, N, K, T, Held, count, Word, load)                                 \
  template <typename _Layout>                                                                      \
  class fragment<Use, M, N, K, T, _Layout> : public __elements<Held, count> {};                    \
  template <typename _Layout>                                                                      \
  LANESCOPE_DEVICE void load_matrix_sync(fragment<Use, M, N, K, T, _Layout>& to, const Held* from, unsigned stride) { \
    load((Word*)to.x, (const Word*)from, stride, __is_same(_Layout, col_major));                   \
  }
#define LANESCOPE_ACCUMULATOR(M, N, K, T, count, Word, load, store)                                \
  template <>                                                                                      \
  class fragment<accumulator, M, N, K, T> : public __elements<T, count> {};                        \
  LANESCOPE_DEFAULT void load_matrix_sync(fragment<accumulator, M, N, K, T>& to, const T* from,    \
                                          unsigned stride, layout_t layout) {                      \
    if (layout == mem_row_major) load((Word*)to.x, (const Word*)from, stride, 0);                  \
    else load((Word*)to.x, (const Word*)from, stride, 1);                                          \
  }                                                                                                \
  LANESCOPE_DEFAULT void store_matrix_sync(T* to, const fragment<accumulator, M, N, K, T>& from,   \
                                           unsigned stride, layout_t layout) {                     \
    if (layout == mem_row_major) store((Word*)to, (Word*)from.x, stride, 0);                       \
    else store((Word*)to, (Word*)from.x, stride, 1);                                               \
  }
#define LANESCOPE_PRODUCT(M, N, K, T, Word, D, DWord, C, CWord, multiply, saturated)               \
  template <typename _A, typename _B>                                                              \
  LANESCOPE_DEVICE void mma_sync(fragment<accumulator, M, N, K, D>& d, const fragment<matrix_a, M, N, K, T, _A>& a, \
                                 const fragment<matrix_b, M, N, K, T, _B>& b,                      \
                                 const fragment<accumulator, M, N, K, C>& c, bool saturate = false) { \
    constexpr int layouts = 2 * __is_same(_A, col_major) + __is_same(_B, col_major);               \
    if (saturated && saturate) multiply((DWord*)d.x, (const Word*)a.x, (const Word*)b.x, (const CWord*)c.x, layouts, saturated); \
    else multiply((DWord*)d.x, (const Word*)a.x, (const Word*)b.x, (const CWord*)c.x, layouts, 0); \
  }
#define LANESCOPE_FACTORS(M, N, K, T, Held, ofA, ofB, Word, prefix, suffix)                        \
  LANESCOPE_FACTOR(matrix_a, M, N, K, T, Held, ofA, Word, prefix##_m##M##n##N##k##K##_ld_a##suffix) \
  LANESCOPE_FACTOR(matrix_b, M, N, K, T, Held, ofB, Word, prefix##_m##M##n##N##k##K##_ld_b##suffix)
#define LANESCOPE_SHAPE(M, N, shape)                                                               \
  LANESCOPE_FACTORS(M, N, 16, __half, __half, 16, 16, int, __hmma, )                               \
  LANESCOPE_FACTORS(M, N, 16, __nv_bfloat16, __nv_bfloat16, M / 2, N / 2, int, __mma_bf16, )       \
  LANESCOPE_FACTORS(M, N, 16, signed char, signed char, M / 2, N / 2, int, __imma, _s8)            \
  LANESCOPE_FACTORS(M, N, 16, unsigned char, unsigned char, M / 2, N / 2, int, __imma, _u8)        \
  LANESCOPE_ACCUMULATOR(M, N, 16, __half, 8, int, __hmma_##shape##_ld_c_f16, __hmma_##shape##_st_c_f16) \
  LANESCOPE_ACCUMULATOR(M, N, 16, float, 8, float, __hmma_##shape##_ld_c_f32, __hmma_##shape##_st_c_f32) \
  LANESCOPE_ACCUMULATOR(M, N, 16, int, 8, int, __imma_##shape##_ld_c, __imma_##shape##_st_c_i32)   \
  LANESCOPE_PRODUCT(M, N, 16, __half, int, __half, int, __half, int, __hmma_##shape##_mma_f16f16, 0) \
  LANESCOPE_PRODUCT(M, N, 16, __half, int, __half, int, float, float, __hmma_##shape##_mma_f16f32, 0) \
  LANESCOPE_PRODUCT(M, N, 16, __half, int, float, float, __half, int, __hmma_##shape##_mma_f32f16, 0) \
  LANESCOPE_PRODUCT(M, N, 16, __half, int, float, float, float, float, __hmma_##shape##_mma_f32f32, 0) \
  LANESCOPE_PRODUCT(M, N, 16, __nv_bfloat16, int, float, float, float, float, __mma_bf16_##shape##_mma_f32, 0) \
  LANESCOPE_PRODUCT(M, N, 16, signed char, int, int, int, int, int, __imma_##shape##_mma_s8, 1)    \
  LANESCOPE_PRODUCT(M, N, 16, unsigned char, int, int, int, int, int, __imma_##shape##_mma_u8, 1)
LANESCOPE_SHAPE(16, 16, m16n16k16)
LANESCOPE_SHAPE(32, 8, m32n8k16)
LANESCOPE_SHAPE(8, 32, m8n32k16)

LANESCOPE_FACTORS(16, 16, 8, precision::tf32, float, 4, 4, int, __mma_tf32, )
LANESCOPE_ACCUMULATOR(16, 16, 8, float, 8, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
LANESCOPE_PRODUCT(16, 16, 8, precision::tf32, int, float, float, float, float, __mma_tf32_m16n16k8_mma_f32, 0)

LANESCOPE_FACTORS(8, 8, 4, double, double, 1, 1, double, __dmma, )
LANESCOPE_ACCUMULATOR(8, 8, 4, double, 2, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
LANESCOPE_PRODUCT(8, 8, 4, double, double, double, double, double, double, __dmma_m8n8k4_mma_f64, 0)

} // namespace wmma
} // namespace nvcuda
#endif
// clang-format on
