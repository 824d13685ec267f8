// Copies from global to shared memory that a thread starts and later waits for. Before sm_80, and
// on AMDGPU, a copy is done at once.
#pragma once
#pragma clang system_header

#include "lanescope/gpu.h"

// clang-format off
#if __CUDA_ARCH__ >= 800
LANESCOPE_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
  const auto shared = (__attribute__((address_space(3))) void*)to;
  const auto global = (const __attribute__((address_space(1))) void*)from;
  if (bytes == 16) __nvvm_cp_async_cg_shared_global_16(shared, global, int(16 - zeros));
  else if (bytes == 8) __nvvm_cp_async_ca_shared_global_8(shared, global, int(8 - zeros));
  else __nvvm_cp_async_ca_shared_global_4(shared, global, int(4 - zeros));
}
LANESCOPE_DEVICE void __pipeline_commit() { __nvvm_cp_async_commit_group(); }
// The instruction takes a constant. To leave fewer copies pending than were allowed is safe.
#define LANESCOPE_WAIT(pending) case pending: return __nvvm_cp_async_wait_group(pending);
LANESCOPE_DEVICE void __pipeline_wait_prior(size_t pending) {
  switch (pending) {
  LANESCOPE_WAIT(0) LANESCOPE_WAIT(1) LANESCOPE_WAIT(2) LANESCOPE_WAIT(3)
  LANESCOPE_WAIT(4) LANESCOPE_WAIT(5) LANESCOPE_WAIT(6) LANESCOPE_WAIT(7)
  default: return __nvvm_cp_async_wait_group(8);
  }
}
#else
LANESCOPE_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
  memcpy(to, from, bytes - zeros);
  memset((char*)to + bytes - zeros, 0, zeros);
}
LANESCOPE_DEVICE void __pipeline_commit() {}
LANESCOPE_DEVICE void __pipeline_wait_prior(size_t) {}
#endif
// clang-format on
