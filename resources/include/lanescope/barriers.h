// Barriers and fences.
#pragma once

// clang-format off
#ifdef __HIP__

LANESCOPE_DEVICE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
LANESCOPE_DEVICE void __syncwarp(unsigned long long = ~0ULL) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
LANESCOPE_DEVICE void __threadfence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
LANESCOPE_DEVICE void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
LANESCOPE_DEVICE void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }

// The hardware's barrier counts nothing, so the votes meet in shared memory.
LANESCOPE_DEVICE int __syncthreads_count(int vote) {
  __shared__ int votes;
  if ((threadIdx.x | threadIdx.y | threadIdx.z) == 0)
    votes = 0;
  __syncthreads();
  atomicAdd_block(&votes, int(vote != 0));
  __syncthreads();
  const int total = votes;
  __syncthreads();
  return total;
}
LANESCOPE_DEVICE int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }
LANESCOPE_DEVICE int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }

#else

// __syncthreads is built in.
LANESCOPE_DEVICE void __syncwarp(unsigned mask = ~0U) { __nvvm_bar_warp_sync(mask); }
LANESCOPE_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
LANESCOPE_DEVICE void __threadfence() { __nvvm_membar_gl(); }
LANESCOPE_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }
LANESCOPE_DEVICE int __syncthreads_count(int vote) { return __nvvm_bar0_popc(vote); }
LANESCOPE_DEVICE int __syncthreads_and(int vote) { return __nvvm_bar0_and(vote); }
LANESCOPE_DEVICE int __syncthreads_or(int vote) { return __nvvm_bar0_or(vote); }
LANESCOPE_DEVICE void __barrier_sync(unsigned id) { __nvvm_barrier_sync(id); }
LANESCOPE_DEVICE void __barrier_sync_count(unsigned id, unsigned threads) { __nvvm_barrier_sync_cnt(id, threads); }

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
// Between a kernel and the next, which may start before it has ended.
LANESCOPE_DEVICE void cudaGridDependencySynchronize() { asm volatile("griddepcontrol.wait;" ::: "memory"); }
LANESCOPE_DEVICE void cudaTriggerProgrammaticLaunchCompletion() { asm volatile("griddepcontrol.launch_dependents;"); }
#endif
#endif
// clang-format on
