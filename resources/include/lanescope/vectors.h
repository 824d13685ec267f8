// char1 to double4, and dim3. CUDA's are plain structs. HIP's on AMDGPU are one template, with
// constructors and arithmetic, whose name is part of a kernel's symbol.
#pragma once

#ifdef LANESCOPE_HIP_FILE
#include "hip_vectors.h"
#define LANESCOPE_VECTOR(name, T, size, alignment, ...) using name = HIP_vector_type<T, size>;
#else
#define LANESCOPE_VECTOR(name, T, size, alignment, ...)                                            \
  struct alignas(alignment) name {                                                                 \
    T __VA_ARGS__;                                                                                 \
  };
#endif

// clang-format off
#define LANESCOPE_VECTORS(name, T)                                                                 \
  LANESCOPE_VECTOR(name##1, T, 1, sizeof(T), x)                                                    \
  LANESCOPE_VECTOR(name##2, T, 2, 2 * sizeof(T), x, y)                                             \
  LANESCOPE_VECTOR(name##3, T, 3, sizeof(T), x, y, z)                                              \
  LANESCOPE_VECTOR(name##4, T, 4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, x, y, z, w)                  \
  LANESCOPE_COMMON constexpr name##1 make_##name##1(T x) { return name##1{x}; }                              \
  LANESCOPE_COMMON constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                             \
  LANESCOPE_COMMON constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                     \
  LANESCOPE_COMMON constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
#ifdef LANESCOPE_HIP_FILE
LANESCOPE_VECTORS(char, char)
#else
LANESCOPE_VECTORS(char, signed char)
#endif
LANESCOPE_VECTORS(uchar, unsigned char)
LANESCOPE_VECTORS(short, short)        LANESCOPE_VECTORS(ushort, unsigned short)
LANESCOPE_VECTORS(int, int)            LANESCOPE_VECTORS(uint, unsigned)
LANESCOPE_VECTORS(long, long)          LANESCOPE_VECTORS(ulong, unsigned long)
LANESCOPE_VECTORS(longlong, long long) LANESCOPE_VECTORS(ulonglong, unsigned long long)
LANESCOPE_VECTORS(float, float)        LANESCOPE_VECTORS(double, double)

// CUDA 13 names the alignment of the widest.
#define LANESCOPE_ALIGNED(name, T, bytes)                                                          \
  struct alignas(bytes) name##4_##bytes##a { T x, y, z, w; };                                      \
  LANESCOPE_COMMON constexpr name##4_##bytes##a make_##name##4_##bytes##a(T x, T y, T z, T w) { return {x, y, z, w}; }
#define LANESCOPE_WIDEST(name, T) LANESCOPE_ALIGNED(name, T, 16) LANESCOPE_ALIGNED(name, T, 32)
LANESCOPE_WIDEST(long, long)          LANESCOPE_WIDEST(ulong, unsigned long)
LANESCOPE_WIDEST(longlong, long long) LANESCOPE_WIDEST(ulonglong, unsigned long long)
LANESCOPE_WIDEST(double, double)

namespace __lanescope {
template <typename _T> __host__ __device__ auto first_of(_T* vector) -> decltype(vector->x);
template <typename _T> __host__ __device__ _T first_of(const volatile _T* scalar, ...);
/// float, of float and of float4.
template <typename _T> using element_of = decltype(first_of((_T*)nullptr));
} // namespace __lanescope

struct dim3 {
  LANESCOPE_COMMON_METHOD constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
  LANESCOPE_COMMON_METHOD constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  LANESCOPE_COMMON_METHOD constexpr operator uint3() const { return {x, y, z}; }

  unsigned x, y, z;
};
// clang-format on
