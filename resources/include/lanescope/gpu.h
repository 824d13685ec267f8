// Enough of HIP and CUDA to compile a kernel without the vendor's SDK. Lanescope includes it when
// clang finds no SDK. Its functions have no lines, so their code counts as the caller's line.
#pragma once
#pragma clang system_header

#include <stddef.h>

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
#define __forceinline__ inline __attribute__((always_inline))
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#define LANESCOPE_INLINE static inline __attribute__((device, always_inline, nodebug))
#define LANESCOPE_MEMBER __attribute__((host, device, always_inline, nodebug))

struct dim3 {
  LANESCOPE_MEMBER constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
  unsigned x, y, z;
};

#define LANESCOPE_VECTORS(name, T)                                                                 \
  struct alignas(2 * sizeof(T)) name##2 {                                                          \
    T x, y;                                                                                        \
  };                                                                                               \
  struct name##3 {                                                                                 \
    T x, y, z;                                                                                     \
  };                                                                                               \
  struct alignas(4 * sizeof(T)) name##4 {                                                          \
    T x, y, z, w;                                                                                  \
  };                                                                                               \
  inline LANESCOPE_MEMBER name##2 make_##name##2(T x, T y) {                                       \
    return {x, y};                                                                                 \
  }                                                                                                \
  inline LANESCOPE_MEMBER name##3 make_##name##3(T x, T y, T z) {                                  \
    return {x, y, z};                                                                              \
  }                                                                                                \
  inline LANESCOPE_MEMBER name##4 make_##name##4(T x, T y, T z, T w) {                             \
    return {x, y, z, w};                                                                           \
  }
LANESCOPE_VECTORS(float, float)
LANESCOPE_VECTORS(int, int)
LANESCOPE_VECTORS(uint, unsigned)

// threadIdx.x is a property, so that it reads one register and takes no memory.
#define LANESCOPE_AXIS(axis, value)                                                                \
  LANESCOPE_INLINE unsigned read_##axis() {                                                        \
    return value;                                                                                  \
  }                                                                                                \
  __declspec(property(get = read_##axis)) unsigned axis;
#define LANESCOPE_IDS(name, X, Y, Z)                                                               \
  struct lanescope_##name {                                                                        \
    LANESCOPE_AXIS(x, X) LANESCOPE_AXIS(y, Y) LANESCOPE_AXIS(z, Z)                                 \
  };                                                                                               \
  extern const __device__ __attribute__((weak)) lanescope_##name name;
#define LANESCOPE_REGISTERS(name, read) LANESCOPE_IDS(name, read##x(), read##y(), read##z())

#ifdef __AMDGCN__

#define __launch_bounds__(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))
LANESCOPE_REGISTERS(threadIdx, __builtin_amdgcn_workitem_id_)
LANESCOPE_REGISTERS(blockIdx, __builtin_amdgcn_workgroup_id_)
LANESCOPE_REGISTERS(blockDim, __builtin_amdgcn_workgroup_size_)
LANESCOPE_IDS(gridDim, ((const unsigned*)__builtin_amdgcn_implicitarg_ptr())[0],
              ((const unsigned*)__builtin_amdgcn_implicitarg_ptr())[1],
              ((const unsigned*)__builtin_amdgcn_implicitarg_ptr())[2])
#define warpSize ((int)__builtin_amdgcn_wavefrontsize())

LANESCOPE_INLINE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
LANESCOPE_INLINE void __syncwarp(unsigned long long = ~0ULL) {
  __builtin_amdgcn_wave_barrier();
}
LANESCOPE_INLINE void __threadfence_block() {
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
}
LANESCOPE_INLINE void __threadfence() {
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
}
LANESCOPE_INLINE unsigned __lane_id() {
  return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
}
LANESCOPE_INLINE unsigned long long __ballot(int vote) {
  return __builtin_amdgcn_ballot_w64(vote);
}
LANESCOPE_INLINE unsigned long long __ballot_sync(unsigned long long mask, int vote) {
  return __ballot(vote) & mask;
}
LANESCOPE_INLINE int lanescope_read_lane(unsigned long long, int value, int lane) {
  return __builtin_amdgcn_ds_bpermute(lane << 2, value);
}

#else

#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
LANESCOPE_REGISTERS(threadIdx, __nvvm_read_ptx_sreg_tid_)
LANESCOPE_REGISTERS(blockIdx, __nvvm_read_ptx_sreg_ctaid_)
LANESCOPE_REGISTERS(blockDim, __nvvm_read_ptx_sreg_ntid_)
LANESCOPE_REGISTERS(gridDim, __nvvm_read_ptx_sreg_nctaid_)
constexpr int warpSize = 32;

// __syncthreads is built in.
LANESCOPE_INLINE void __syncwarp(unsigned mask = ~0U) {
  __nvvm_bar_warp_sync(mask);
}
LANESCOPE_INLINE void __threadfence_block() {
  __nvvm_membar_cta();
}
LANESCOPE_INLINE void __threadfence() {
  __nvvm_membar_gl();
}
LANESCOPE_INLINE unsigned __lane_id() {
  return __nvvm_read_ptx_sreg_laneid();
}
LANESCOPE_INLINE unsigned __ballot_sync(unsigned mask, int vote) {
  return __nvvm_vote_ballot_sync(mask, vote);
}
LANESCOPE_INLINE unsigned __ballot(int vote) {
  return __ballot_sync(__nvvm_activemask(), vote);
}
LANESCOPE_INLINE int lanescope_read_lane(unsigned mask, int value, int lane) {
  return __nvvm_shfl_sync_idx_i32(mask, value, lane, 31);
}

#endif

LANESCOPE_INLINE auto __activemask() {
  return __ballot(1);
}
LANESCOPE_INLINE int __any(int vote) {
  return __ballot(vote) != 0;
}
LANESCOPE_INLINE int __all(int vote) {
  return __ballot(!vote) == 0;
}
LANESCOPE_INLINE int __any_sync(unsigned long long mask, int vote) {
  return __ballot_sync(mask, vote) != 0;
}
LANESCOPE_INLINE int __all_sync(unsigned long long mask, int vote) {
  return __ballot_sync(mask, !vote) == 0;
}

// `own` is the lane's place in its group of `width`. A source outside the group is the lane itself.
#define LANESCOPE_SHUFFLE(name, source)                                                            \
  template <typename T>                                                                            \
  LANESCOPE_INLINE T name##_sync(unsigned long long mask, T value, int by, int width = warpSize) { \
    const int own = __lane_id() & (width - 1);                                                     \
    const int lane = __lane_id() - own + (unsigned(source) < unsigned(width) ? (source) : own);    \
    int words[(sizeof(T) + 3) / 4] = {};                                                           \
    __builtin_memcpy(words, &value, sizeof(T));                                                    \
    for (int& word : words)                                                                        \
      word = lanescope_read_lane(mask, word, lane);                                                \
    __builtin_memcpy(&value, words, sizeof(T));                                                    \
    return value;                                                                                  \
  }                                                                                                \
  template <typename T>                                                                            \
  LANESCOPE_INLINE T name(T value, int by, int width = warpSize) {                                 \
    return name##_sync(~0ULL, value, by, width);                                                   \
  }
LANESCOPE_SHUFFLE(__shfl, by&(width - 1))
LANESCOPE_SHUFFLE(__shfl_up, own - by)
LANESCOPE_SHUFFLE(__shfl_down, own + by)
LANESCOPE_SHUFFLE(__shfl_xor, own ^ by)

#define LANESCOPE_ATOMIC(name, builtin)                                                            \
  template <typename T, typename U>                                                                \
  LANESCOPE_INLINE T name(T* address, U value) {                                                   \
    return builtin(address, T(value), __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);                    \
  }
LANESCOPE_ATOMIC(atomicAdd, __scoped_atomic_fetch_add)
LANESCOPE_ATOMIC(atomicSub, __scoped_atomic_fetch_sub)
LANESCOPE_ATOMIC(atomicMin, __scoped_atomic_fetch_min)
LANESCOPE_ATOMIC(atomicMax, __scoped_atomic_fetch_max)
LANESCOPE_ATOMIC(atomicAnd, __scoped_atomic_fetch_and)
LANESCOPE_ATOMIC(atomicOr, __scoped_atomic_fetch_or)
LANESCOPE_ATOMIC(atomicXor, __scoped_atomic_fetch_xor)
LANESCOPE_ATOMIC(atomicExch, __scoped_atomic_exchange_n)
template <typename T, typename U, typename V>
LANESCOPE_INLINE T atomicCAS(T* address, U compared, V value) {
  T old = compared;
  __scoped_atomic_compare_exchange_n(address, &old, T(value), false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  return old;
}

// C++ has a float form of each name. As a template, it does not clash with that of <cmath>.
template <typename T>
struct lanescope_float;
template <>
struct lanescope_float<float> {
  using type = float;
};
#define LANESCOPE_OVERLOAD(name)                                                                   \
  template <typename T>                                                                            \
  LANESCOPE_INLINE typename lanescope_float<T>::type name(T x) {                                   \
    return name##f(x);                                                                             \
  }
#define LANESCOPE_MATHS(name)                                                                      \
  LANESCOPE_INLINE float name##f(float x) {                                                        \
    return __builtin_##name##f(x);                                                                 \
  }                                                                                                \
  LANESCOPE_INLINE double name(double x) {                                                         \
    return __builtin_##name(x);                                                                    \
  }                                                                                                \
  LANESCOPE_OVERLOAD(name)
LANESCOPE_MATHS(sqrt)
LANESCOPE_MATHS(fabs)
LANESCOPE_MATHS(floor)
LANESCOPE_MATHS(ceil)
LANESCOPE_INLINE float rsqrtf(float x) {
  return 1 / __builtin_sqrtf(x);
}
LANESCOPE_INLINE float fminf(float x, float y) {
  return __builtin_fminf(x, y);
}
LANESCOPE_INLINE float fmaxf(float x, float y) {
  return __builtin_fmaxf(x, y);
}
LANESCOPE_INLINE float fmaf(float x, float y, float z) {
  return __builtin_fmaf(x, y, z);
}
#ifdef __AMDGCN__
LANESCOPE_INLINE float expf(float x) {
  return __builtin_expf(x);
}
LANESCOPE_INLINE float logf(float x) {
  return __builtin_logf(x);
}
LANESCOPE_INLINE float sinf(float x) {
  return __builtin_sinf(x);
}
LANESCOPE_INLINE float cosf(float x) {
  return __builtin_cosf(x);
}
#else
LANESCOPE_INLINE float expf(float x) {
  return __nvvm_ex2_approx_f(x * 1.44269504f);
}
LANESCOPE_INLINE float logf(float x) {
  return __nvvm_lg2_approx_f(x) * 0.69314718f;
}
LANESCOPE_INLINE float sinf(float x) {
  return __nvvm_sin_approx_f(x);
}
LANESCOPE_INLINE float cosf(float x) {
  return __nvvm_cos_approx_f(x);
}
#endif
LANESCOPE_OVERLOAD(exp)
LANESCOPE_OVERLOAD(log)
LANESCOPE_OVERLOAD(sin)
LANESCOPE_OVERLOAD(cos)

// These stay calls of the vendor's library, which is not there to be linked.
#ifdef __AMDGCN__
#define LANESCOPE_LIBRARY(name, ...)                                                               \
  __device__ float lanescope_##name(__VA_ARGS__) __asm("__ocml_" #name "_f32");
#else
#define LANESCOPE_LIBRARY(name, ...)                                                               \
  __device__ float lanescope_##name(__VA_ARGS__) __asm("__nv_" #name "f");
#endif
#define LANESCOPE_UNARY(name)                                                                      \
  LANESCOPE_LIBRARY(name, float)                                                                   \
  LANESCOPE_INLINE float name##f(float x) {                                                        \
    return lanescope_##name(x);                                                                    \
  }                                                                                                \
  LANESCOPE_OVERLOAD(name)
#define LANESCOPE_BINARY(name)                                                                     \
  LANESCOPE_LIBRARY(name, float, float)                                                            \
  LANESCOPE_INLINE float name##f(float x, float y) {                                               \
    return lanescope_##name(x, y);                                                                 \
  }
LANESCOPE_UNARY(tan)
LANESCOPE_UNARY(tanh)
LANESCOPE_UNARY(erf)
LANESCOPE_BINARY(pow)
LANESCOPE_BINARY(atan2)

LANESCOPE_INLINE int __popc(unsigned x) {
  return __builtin_popcount(x);
}
LANESCOPE_INLINE int __popcll(unsigned long long x) {
  return __builtin_popcountll(x);
}
LANESCOPE_INLINE int __ffs(int x) {
  return __builtin_ffs(x);
}
template <typename T, typename U>
LANESCOPE_INLINE auto min(T x, U y) {
  return y < x ? y : x;
}
template <typename T, typename U>
LANESCOPE_INLINE auto max(T x, U y) {
  return x < y ? y : x;
}

// Host code is only parsed. clang's own wrappers of <new> want the first two, and a launch the
// rest.
extern "C" __device__ void* malloc(size_t);
extern "C" __device__ void free(void*);
extern "C" __device__ int printf(const char*, ...);
#define LANESCOPE_RUNTIME(api)                                                                     \
  enum api##Error_t{api##Success};                                                                 \
  enum api##MemcpyKind{api##MemcpyHostToDevice = 1, api##MemcpyDeviceToHost,                       \
                       api##MemcpyDeviceToDevice};                                                 \
  typedef struct api##Stream* api##Stream_t;                                                       \
  template <typename T>                                                                            \
  api##Error_t api##Malloc(T**, size_t);                                                           \
  api##Error_t api##Free(void*);                                                                   \
  api##Error_t api##Memcpy(void*, const void*, size_t, api##MemcpyKind);                           \
  api##Error_t api##Memset(void*, int, size_t);                                                    \
  api##Error_t api##DeviceSynchronize();                                                           \
  typedef struct api##Event* api##Event_t;                                                         \
  api##Error_t api##EventCreate(api##Event_t*);                                                    \
  api##Error_t api##EventDestroy(api##Event_t);                                                    \
  api##Error_t api##EventRecord(api##Event_t, api##Stream_t = nullptr);                            \
  api##Error_t api##EventSynchronize(api##Event_t);                                                \
  api##Error_t api##EventElapsedTime(float*, api##Event_t, api##Event_t);                          \
  api##Error_t api##GetLastError();                                                                \
  const char* api##GetErrorString(api##Error_t);                                                   \
  extern "C" int api##ConfigureCall(dim3, dim3, size_t = 0, void* = nullptr);                      \
  extern "C" int __##api##PushCallConfiguration(dim3, dim3, size_t = 0, void* = nullptr);
LANESCOPE_RUNTIME(hip)
LANESCOPE_RUNTIME(cuda)
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...)                               \
  kernel<<<grid, block, shared, stream>>>(__VA_ARGS__)
#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z
