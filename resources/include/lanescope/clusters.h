// Clusters of blocks, on the GPUs that have them.
#pragma once

// clang-format off
#define LANESCOPE_TRIPLE(name, read, more)                                                         \
  LANESCOPE_DEVICE dim3 name() { return dim3(read##x() more, read##y() more, read##z() more); }

#if !defined(__HIP__) && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900)
#define LANESCOPE_CLUSTERS

LANESCOPE_TRIPLE(__clusterDim, __nvvm_read_ptx_sreg_cluster_nctaid_, )
LANESCOPE_TRIPLE(__clusterRelativeBlockIdx, __nvvm_read_ptx_sreg_cluster_ctaid_, )
LANESCOPE_TRIPLE(__clusterIdx, __nvvm_read_ptx_sreg_clusterid_, )
LANESCOPE_TRIPLE(__clusterGridDimInClusters, __nvvm_read_ptx_sreg_nclusterid_, )
LANESCOPE_DEVICE unsigned __clusterDimIsSpecified() { return __nvvm_is_explicit_cluster(); }
LANESCOPE_DEVICE unsigned __clusterRelativeBlockRank() { return __nvvm_read_ptx_sreg_cluster_ctarank(); }
LANESCOPE_DEVICE unsigned __clusterSizeInBlocks() { return __nvvm_read_ptx_sreg_cluster_nctarank(); }
LANESCOPE_DEVICE void __cluster_barrier_arrive() { __nvvm_barrier_cluster_arrive(); }
LANESCOPE_DEVICE void __cluster_barrier_arrive_relaxed() { __nvvm_barrier_cluster_arrive_relaxed(); }
LANESCOPE_DEVICE void __cluster_barrier_wait() { __nvvm_barrier_cluster_wait(); }
LANESCOPE_DEVICE void __threadfence_cluster() { __nvvm_fence_sc_cluster(); }
LANESCOPE_DEVICE unsigned __isClusterShared(const void* pointer) { return __nvvm_isspacep_shared_cluster(pointer); }
LANESCOPE_DEVICE unsigned __cluster_query_shared_rank(const void* pointer) { return __nvvm_getctarank((void*)pointer); }
LANESCOPE_DEVICE void* __cluster_map_shared_rank(const void* pointer, unsigned rank) {
  return __nvvm_mapa((void*)pointer, rank);
}

#elif defined(__HIP__) && (!defined(__HIP_DEVICE_COMPILE__) || __has_builtin(__builtin_amdgcn_cluster_id_x))
#define LANESCOPE_CLUSTERS

// No block can reach another's shared memory here, so that is left undeclared.
LANESCOPE_TRIPLE(__clusterDim, __builtin_amdgcn_cluster_workgroup_max_id_, +1)
LANESCOPE_TRIPLE(__clusterRelativeBlockIdx, __builtin_amdgcn_cluster_workgroup_id_, )
LANESCOPE_TRIPLE(__clusterIdx, __builtin_amdgcn_cluster_id_, )
LANESCOPE_DEVICE dim3 __clusterGridDimInClusters() {
  const dim3 size = __clusterDim();
  return dim3(gridDim.x / size.x, gridDim.y / size.y, gridDim.z / size.z);
}
LANESCOPE_DEVICE unsigned __clusterRelativeBlockRank() { return __builtin_amdgcn_cluster_workgroup_flat_id(); }
LANESCOPE_DEVICE unsigned __clusterSizeInBlocks() { return __builtin_amdgcn_cluster_workgroup_max_flat_id() + 1; }
// The cluster's barrier, number -3, counts one signal from each block.
LANESCOPE_DEVICE void __cluster_barrier_arrive() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "cluster");
  __builtin_amdgcn_s_barrier();
  if ((threadIdx.x | threadIdx.y | threadIdx.z) == 0)
    __builtin_amdgcn_s_barrier_signal(-3);
}
LANESCOPE_DEVICE void __cluster_barrier_wait() {
  __builtin_amdgcn_s_barrier_wait(-3);
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "cluster");
}
LANESCOPE_DEVICE void __threadfence_cluster() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "cluster"); }

#endif
// clang-format on
