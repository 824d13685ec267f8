// Launching a kernel by a call, and asking about one.

// clang-format off
struct __API(FuncAttributes) {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA, maxDynamicSharedSizeBytes,
      preferredShmemCarveout, clusterDimMustBeSet, requiredClusterWidth, requiredClusterHeight,
      requiredClusterDepth, clusterSchedulingPolicyPreference, nonPortableClusterSizeAllowed;
  int reserved[16];
};
enum __API(FuncAttribute) {
  __API(FuncAttributeMaxDynamicSharedMemorySize) = 8,
  __API(FuncAttributePreferredSharedMemoryCarveout) = 9,
  __API(FuncAttributeNonPortableClusterSizeAllowed) = 14,
};
enum { __API(SharedmemCarveoutDefault) = -1, __API(SharedmemCarveoutMaxL1) = 0, __API(SharedmemCarveoutMaxShared) = 100 };

enum __API(LaunchAttributeID) {
  __API(LaunchAttributeCooperative) = 2,
  __API(LaunchAttributeClusterDimension) = 4,
  __API(LaunchAttributeProgrammaticStreamSerialization) = 6,
  __API(LaunchAttributePriority) = 8,
};
union alignas(8) __API(LaunchAttributeValue) {
  char pad[64];
  int cooperative, programmaticStreamSerializationAllowed, priority;
  struct { unsigned x, y, z; } clusterDim;
};
typedef struct __API(LaunchAttribute_st) {
  __API(LaunchAttributeID) id;
  __API(LaunchAttributeValue) val;
} __API(LaunchAttribute);
typedef struct __API(LaunchConfig_st) {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  __API(Stream_t) stream;
  __API(LaunchAttribute)* attrs;
  unsigned numAttrs;
} __API(LaunchConfig_t);

extern "C" {
__API(Error_t) __API(LaunchKernel)(const void*, dim3, dim3, void**, size_t = 0, __API(Stream_t) = 0);
__API(Error_t) __API(LaunchCooperativeKernel)(const void*, dim3, dim3, void**, __MAKER(size_t, unsigned) = 0,
                                              __API(Stream_t) = 0);
__API(Error_t) __API(LaunchKernelExC)(const __API(LaunchConfig_t)*, const void*, void**);
__API(Error_t) __API(FuncGetAttributes)(__API(FuncAttributes)*, const void*);
__API(Error_t) __API(FuncSetAttribute)(const void*, __API(FuncAttribute), int);
__API(Error_t) __API(FuncSetCacheConfig)(const void*, __MAKER(cudaFuncCache, hipFuncCache_t));
__API(Error_t) __API(FuncSetSharedMemConfig)(const void*, __API(SharedMemConfig));
__API(Error_t) __API(OccupancyMaxActiveBlocksPerMultiprocessor)(int*, const void*, int, size_t);
#if __MAKER(0, 1)
hipError_t hipOccupancyMaxPotentialBlockSize(int*, int*, const void*, size_t, int);
#endif
}

// C++ may name the kernel without a cast.
__TYPED(LaunchKernel, (_T* kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0, __API(Stream_t) stream = 0),
        __API(LaunchKernel)((const void*)kernel, grid, block, arguments, shared, stream))
__TYPED(LaunchCooperativeKernel,
        (_T* kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0, __API(Stream_t) stream = 0),
        __API(LaunchCooperativeKernel)((const void*)kernel, grid, block, arguments, shared, stream))
__TYPED(FuncGetAttributes, (__API(FuncAttributes)* to, _T* kernel), __API(FuncGetAttributes)(to, (const void*)kernel))
__TYPED(FuncSetAttribute, (_T* kernel, __API(FuncAttribute) which, int value),
        __API(FuncSetAttribute)((const void*)kernel, which, value))
__TYPED(FuncSetCacheConfig, (_T* kernel, __MAKER(cudaFuncCache, hipFuncCache_t) choice),
        __API(FuncSetCacheConfig)((const void*)kernel, choice))
__TYPED(FuncSetSharedMemConfig, (_T* kernel, __API(SharedMemConfig) choice),
        __API(FuncSetSharedMemConfig)((const void*)kernel, choice))
__TYPED(OccupancyMaxActiveBlocksPerMultiprocessor, (int* blocks, _T* kernel, int threads, size_t shared),
        __API(OccupancyMaxActiveBlocksPerMultiprocessor)(blocks, (const void*)kernel, threads, shared))

template <typename... _Parameters, typename... _Arguments>
static inline __API(Error_t) __API(LaunchKernelEx)(const __API(LaunchConfig_t)* launch, void (*kernel)(_Parameters...),
                                                   _Arguments&&... arguments) {
  return [&](_Parameters... converted) {
    void* addresses[] = {(void*)&converted..., nullptr};
    return __API(LaunchKernelExC)(launch, (const void*)kernel, addresses);
  }(static_cast<_Arguments&&>(arguments)...);
}

#if __MAKER(0, 1)
__TYPED(OccupancyMaxPotentialBlockSize, (int* blocks, int* threads, _T* kernel, size_t shared = 0, int limit = 0),
        hipOccupancyMaxPotentialBlockSize(blocks, threads, (const void*)kernel, shared, limit))
#else
/// The largest of the blocks that keep most threads on the device. CUDA's library has no such entry.
template <typename _T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, _T* kernel,
                                                             size_t shared = 0, int limit = 0) {
  int device = 0, processors = 0, most = 0;
  cudaFuncAttributes facts = {};
  cudaError_t status = cudaGetDevice(&device);
  if (!status) status = cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
  if (!status) status = cudaFuncGetAttributes(&facts, kernel);
  *blocks = *threads = 0;
  for (int size = limit > 0 ? min(limit, facts.maxThreadsPerBlock) : facts.maxThreadsPerBlock;
       size > 0 && !status; size = (size - 1) / 32 * 32) {
    int resident = 0;
    status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, size, shared);
    if (resident * size > most) {
      most = resident * size;
      *blocks = resident * processors;
      *threads = size;
    }
  }
  return status;
}
#endif
// clang-format on
