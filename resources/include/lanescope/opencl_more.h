// The work-item functions and the barrier that libclc lacks, most of them OpenCL C 2.0's.
#pragma once

#define LANESCOPE_INLINE inline __attribute__((overloadable, always_inline, nodebug))

#ifdef __NVPTX__
// The hardware has no offset.
LANESCOPE_INLINE size_t get_global_offset(uint axis) {
  return 0;
}
#endif

#ifdef __AMDGCN__
// libclc looks for these where Mesa puts them, and not where the HSA ABI has them.
static LANESCOPE_INLINE size_t __lanescope_global_offset(uint axis) {
  return axis < 3 ? ((__constant size_t*)__builtin_amdgcn_implicitarg_ptr())[5 + axis] : 0;
}
static LANESCOPE_INLINE size_t __lanescope_global_id(uint axis) {
  return get_group_id(axis) * get_local_size(axis) + get_local_id(axis) +
         __lanescope_global_offset(axis);
}
static LANESCOPE_INLINE uint __lanescope_work_dim(void) {
  return ((__constant ushort*)__builtin_amdgcn_dispatch_ptr())[1];
}
#define get_global_offset __lanescope_global_offset
#define get_global_id __lanescope_global_id
#define get_work_dim __lanescope_work_dim

// libclc's event_t is in another address space than clang's, so its copies cannot be called.
static LANESCOPE_INLINE size_t __lanescope_stride(const __local void* side, size_t stride) {
  return 1;
}
static LANESCOPE_INLINE size_t __lanescope_stride(const __global void* side, size_t stride) {
  return stride;
}
static LANESCOPE_INLINE event_t __lanescope_event(event_t event) {
  return event;
}
#define async_work_group_strided_copy(to, from, count, stride, event)                              \
  ({                                                                                               \
    __auto_type __to = (to);                                                                       \
    __auto_type __from = (from);                                                                   \
    const size_t __count = (count), __stride = (stride);                                           \
    const size_t __row = get_local_size(0), __plane = __row * get_local_size(1);                   \
    for (size_t __at = get_local_id(2) * __plane + get_local_id(1) * __row + get_local_id(0);      \
         __at < __count; __at += __plane * get_local_size(2))                                      \
      __to[__at * __lanescope_stride(__to, __stride)] =                                            \
          __from[__at * __lanescope_stride(__from, __stride)];                                     \
    __lanescope_event(event);                                                                      \
  })
#define async_work_group_copy(to, from, count, event)                                              \
  async_work_group_strided_copy(to, from, count, 1, event)
#define wait_group_events(count, events)                                                           \
  ((void)(count), (void)(events), barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE))
#endif

#if __OPENCL_C_VERSION__ >= 200
LANESCOPE_INLINE void work_group_barrier(cl_mem_fence_flags flags) {
  barrier(flags);
}

LANESCOPE_INLINE size_t get_local_linear_id(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
         get_local_id(0);
}

#define LANESCOPE_FROM_ZERO(axis) (get_global_id(axis) - get_global_offset(axis))
LANESCOPE_INLINE size_t get_global_linear_id(void) {
  return (LANESCOPE_FROM_ZERO(2) * get_global_size(1) + LANESCOPE_FROM_ZERO(1)) *
             get_global_size(0) +
         LANESCOPE_FROM_ZERO(0);
}
#endif
