// Where code runs and data lies, and what the other headers mark their functions with.
#pragma once

#include <stddef.h>

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __inline_hint__ __attribute__((inline_hint))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))

#ifdef __HIP__
#define __managed__ __attribute__((managed))
#define __grid_constant__
#define LANESCOPE_BOUNDS_1(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define LANESCOPE_BOUNDS_2(threads, waves, ...)                                                    \
  __attribute__((amdgpu_flat_work_group_size(1, threads), amdgpu_waves_per_eu(waves)))
#define LANESCOPE_FOURTH(first, second, third, fourth, ...) fourth
#define __launch_bounds__(...)                                                                     \
  LANESCOPE_FOURTH(__VA_ARGS__, LANESCOPE_BOUNDS_2, LANESCOPE_BOUNDS_2, LANESCOPE_BOUNDS_1, )      \
  (__VA_ARGS__)
/// Picks the AMDGPU or the NVPTX form of an expression.
#define LANESCOPE_PICK(amdgpu, nvptx) amdgpu
#define LANESCOPE_UNFUSED
#else
// clang has the attribute for HIP alone. To a kernel, a managed variable is one of the device's. On
// the host, the simulator's runtime knows it by its section.
#ifdef __CUDA_ARCH__
#define __managed__ __device__
#else
#define __managed__ __device__ __attribute__((section("lanescope_managed")))
#endif
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define LANESCOPE_PICK(amdgpu, nvptx) nvptx
/// Opens a function that NVIDIA has in its library, so that its products are not fused.
#define LANESCOPE_UNFUSED _Pragma("clang fp contract(off)")
/// An operation on floats, in its .ftz form where denormals are flushed.
#define LANESCOPE_NVVM(name, ...)                                                                  \
  (__nvvm_reflect("__CUDA_FTZ") ? __nvvm_##name##_ftz_f(__VA_ARGS__)                               \
                                : __nvvm_##name##_f(__VA_ARGS__))
#endif

#define LANESCOPE_METHOD __attribute__((device, always_inline, nodebug))
#define LANESCOPE_DEVICE static inline LANESCOPE_METHOD
/// For the host too.
#define LANESCOPE_COMMON_METHOD __attribute__((host, device, always_inline, nodebug))
#define LANESCOPE_COMMON static inline LANESCOPE_COMMON_METHOD
/// Gives way to a function that the program defines, as it must for an older GPU or SDK.
#define LANESCOPE_DEFAULT                                                                          \
  template <int = 0>                                                                               \
  LANESCOPE_DEVICE

namespace __lanescope {

template <bool, typename _T = void>
struct only_if {};
template <typename _T>
struct only_if<true, _T> {
  typedef _T type;
};

/// Keeps an argument out of deduction.
template <typename _T>
using given = typename only_if<true, _T>::type;

template <bool, typename _A, typename _B>
struct either {
  typedef _B type;
};
template <typename _A, typename _B>
struct either<true, _A, _B> {
  typedef _A type;
};

} // namespace __lanescope
