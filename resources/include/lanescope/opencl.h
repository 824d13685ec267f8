// OpenCL's work-item functions and barrier, for a machine without the vendor's device libraries.
// Without this header they stay calls, and LLVM takes the result of any call to be divergent.
#pragma once

#define LANESCOPE_INLINE inline __attribute__((overloadable, always_inline, nodebug))
#define LANESCOPE_ID(name, read, otherwise)                                                        \
  LANESCOPE_INLINE size_t name(uint axis) {                                                        \
    return axis == 0 ? read##x() : axis == 1 ? read##y() : axis == 2 ? read##z() : otherwise;      \
  }

#ifdef __AMDGCN__
LANESCOPE_ID(get_local_id, __builtin_amdgcn_workitem_id_, 0)
LANESCOPE_ID(get_group_id, __builtin_amdgcn_workgroup_id_, 0)
LANESCOPE_ID(get_local_size, __builtin_amdgcn_workgroup_size_, 1)
LANESCOPE_ID(get_global_size, __builtin_amdgcn_grid_size_, 1)
LANESCOPE_INLINE size_t get_num_groups(uint axis) {
  return get_global_size(axis) / get_local_size(axis);
}
LANESCOPE_INLINE void barrier(cl_mem_fence_flags flags) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
#else
LANESCOPE_ID(get_local_id, __nvvm_read_ptx_sreg_tid_, 0)
LANESCOPE_ID(get_group_id, __nvvm_read_ptx_sreg_ctaid_, 0)
LANESCOPE_ID(get_local_size, __nvvm_read_ptx_sreg_ntid_, 1)
LANESCOPE_ID(get_num_groups, __nvvm_read_ptx_sreg_nctaid_, 1)
LANESCOPE_INLINE size_t get_global_size(uint axis) {
  return get_num_groups(axis) * get_local_size(axis);
}
LANESCOPE_INLINE void barrier(cl_mem_fence_flags flags) {
  __syncthreads();
}
#endif

#ifndef __AMDGCN__
LANESCOPE_INLINE size_t get_global_id(uint axis) {
  return get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
}
#endif

#include "opencl_more.h"
