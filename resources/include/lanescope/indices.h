// threadIdx and its kin, and the size of a warp.
#pragma once

// clang-format off
// threadIdx.x is a property, so that it reads one register and takes no memory.
#define LANESCOPE_AXIS(axis, value)                                                                \
  LANESCOPE_DEVICE unsigned __read_##axis() { return value; }                                      \
  __declspec(property(get = __read_##axis)) unsigned axis;
#define LANESCOPE_IDS(name, X, Y, Z)                                                               \
  struct __lanescope_##name {                                                                      \
    LANESCOPE_AXIS(x, X) LANESCOPE_AXIS(y, Y) LANESCOPE_AXIS(z, Z)                                 \
    LANESCOPE_METHOD operator dim3() const { return {X, Y, Z}; }                                   \
    LANESCOPE_METHOD operator uint3() const { return {X, Y, Z}; }                                  \
  };                                                                                               \
  extern const __device__ __attribute__((weak)) __lanescope_##name name;
#define LANESCOPE_REGISTERS(name, read)                                                            \
  LANESCOPE_IDS(name, unsigned(read##x()), unsigned(read##y()), unsigned(read##z()))

#ifdef __HIP__
LANESCOPE_REGISTERS(threadIdx, __builtin_amdgcn_workitem_id_)
LANESCOPE_REGISTERS(blockIdx, __builtin_amdgcn_workgroup_id_)
LANESCOPE_REGISTERS(blockDim, __builtin_amdgcn_workgroup_size_)
LANESCOPE_IDS(gridDim, ((const unsigned*)__builtin_amdgcn_implicitarg_ptr())[0],
                       ((const unsigned*)__builtin_amdgcn_implicitarg_ptr())[1],
                       ((const unsigned*)__builtin_amdgcn_implicitarg_ptr())[2])
// A constant, since programs size arrays by it. The builtin exists only with waves of 32.
#if __has_builtin(__builtin_amdgcn_ballot_w32)
static constexpr int warpSize = 32;
#else
static constexpr int warpSize = 64;
#endif
#else
LANESCOPE_REGISTERS(threadIdx, __nvvm_read_ptx_sreg_tid_)
LANESCOPE_REGISTERS(blockIdx, __nvvm_read_ptx_sreg_ctaid_)
LANESCOPE_REGISTERS(blockDim, __nvvm_read_ptx_sreg_ntid_)
LANESCOPE_REGISTERS(gridDim, __nvvm_read_ptx_sreg_nctaid_)
static constexpr int warpSize = 32;
#endif
// clang-format on

LANESCOPE_DEFAULT unsigned __lane_id() {
#ifdef __HIP__
  const unsigned low = __builtin_amdgcn_mbcnt_lo(~0U, 0);
  return warpSize == 32 ? low : __builtin_amdgcn_mbcnt_hi(~0U, low);
#else
  return __nvvm_read_ptx_sreg_laneid();
#endif
}
