// Choosing a device, and its properties and limits.

// clang-format off
struct __MAKER(CUuuid_st, hipUUID_t) {
  char bytes[16];
};
typedef __MAKER(CUuuid_st cudaUUID_t, hipUUID_t hipUUID);

struct __MAKER(cudaDeviceProp, hipDeviceProp_t) {
  char name[256];
  __MAKER(cudaUUID_t, hipUUID) uuid;
  char luid[8];
  unsigned luidDeviceNodeMask;
  size_t totalGlobalMem, sharedMemPerBlock;
  int regsPerBlock, warpSize;
  size_t memPitch;
  int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
  size_t totalConstMem;
  int major, minor;
  size_t textureAlignment, texturePitchAlignment;
  int multiProcessorCount, integrated, canMapHostMemory;
  int maxTexture1D, maxTexture1DMipmap, maxTexture2D[2], maxTexture2DMipmap[2],
      maxTexture2DLinear[3], maxTexture2DGather[2], maxTexture3D[3], maxTexture3DAlt[3],
      maxTextureCubemap, maxTexture1DLayered[2], maxTexture2DLayered[3],
      maxTextureCubemapLayered[2];
  int maxSurface1D, maxSurface2D[2], maxSurface3D[3], maxSurface1DLayered[2],
      maxSurface2DLayered[3], maxSurfaceCubemap, maxSurfaceCubemapLayered[2];
  size_t surfaceAlignment;
  int concurrentKernels, ECCEnabled, pciBusID, pciDeviceID, pciDomainID, tccDriver,
      asyncEngineCount, unifiedAddressing, memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize,
      maxThreadsPerMultiProcessor, streamPrioritiesSupported, globalL1CacheSupported,
      localL1CacheSupported;
  size_t sharedMemPerMultiprocessor;
  int regsPerMultiprocessor, managedMemory, isMultiGpuBoard, multiGpuBoardGroupID,
      hostNativeAtomicSupported, pageableMemoryAccess, concurrentManagedAccess,
      computePreemptionSupported, canUseHostPointerForRegisteredMem, cooperativeLaunch;
  size_t sharedMemPerBlockOptin;
  int pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost,
      maxBlocksPerMultiProcessor, accessPolicyMaxWindowSize;
  size_t reservedSharedMemPerBlock;
  int hostRegisterSupported, sparseCudaArraySupported, hostRegisterReadOnlySupported,
      timelineSemaphoreInteropSupported, memoryPoolsSupported, gpuDirectRDMASupported;
  unsigned gpuDirectRDMAFlushWritesOptions;
  int gpuDirectRDMAWritesOrdering;
  unsigned memoryPoolSupportedHandleTypes;
  int deferredMappingCudaArraySupported, ipcEventSupported, clusterLaunch, unifiedFunctionPointers,
      deviceNumaConfig, deviceNumaId, mpsEnabled, hostNumaId;
  unsigned gpuPciDeviceID, gpuPciSubsystemID;
  int hostNumaMultinodeIpcSupported;
  // CUDA 13 has dropped these, and courses still print them. They lie in the room that it reserves.
  int clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode,
      maxTexture1DLinear, singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch;
  int reserved[48];
#if __MAKER(0, 1)
  char gcnArchName[256];
  size_t maxSharedMemoryPerMultiProcessor;
  int gcnArch, clockInstructionRate, isLargeBar, asicRevision;
  struct {
    unsigned hasGlobalInt32Atomics : 1, hasGlobalFloatAtomicExch : 1, hasSharedInt32Atomics : 1,
        hasSharedFloatAtomicExch : 1, hasFloatAtomicAdd : 1, hasGlobalInt64Atomics : 1,
        hasSharedInt64Atomics : 1, hasDoubles : 1, hasWarpVote : 1, hasWarpBallot : 1,
        hasWarpShuffle : 1, hasFunnelShift : 1, hasThreadFenceSystem : 1, hasSyncThreadsExt : 1,
        hasSurfaceFuncs : 1, has3dGrid : 1, hasDynamicParallelism : 1;
  } arch;
#endif
};

#define __ATTRIBUTE(name) __MAKER(cudaDevAttr##name, hipDeviceAttribute##name)
enum __MAKER(cudaDeviceAttr, hipDeviceAttribute_t) {
  __ATTRIBUTE(MaxThreadsPerBlock) = __MAKER(1, 56),
  __ATTRIBUTE(MaxBlockDimX) = __MAKER(2, 26),
  __ATTRIBUTE(MaxBlockDimY) = __MAKER(3, 27),
  __ATTRIBUTE(MaxBlockDimZ) = __MAKER(4, 28),
  __ATTRIBUTE(MaxGridDimX) = __MAKER(5, 29),
  __ATTRIBUTE(MaxGridDimY) = __MAKER(6, 30),
  __ATTRIBUTE(MaxGridDimZ) = __MAKER(7, 31),
  __ATTRIBUTE(MaxSharedMemoryPerBlock) = __MAKER(8, 74),
  __ATTRIBUTE(TotalConstantMemory) = __MAKER(9, 83),
  __ATTRIBUTE(WarpSize) = __MAKER(10, 87),
  __ATTRIBUTE(MaxPitch) = __MAKER(11, 58),
  __ATTRIBUTE(MaxRegistersPerBlock) = __MAKER(12, 71),
  __ATTRIBUTE(ClockRate) = __MAKER(13, 5),
  __ATTRIBUTE(TextureAlignment) = __MAKER(14, 81),
  __ATTRIBUTE(Integrated) = __MAKER(18, 16),
  __ATTRIBUTE(CanMapHostMemory) = __MAKER(19, 3),
  __ATTRIBUTE(ComputeMode) = __MAKER(20, 6),
  __ATTRIBUTE(ConcurrentKernels) = __MAKER(31, 8),
  __ATTRIBUTE(EccEnabled) = __MAKER(32, 0),
  __ATTRIBUTE(PciBusId) = __MAKER(33, 67),
  __ATTRIBUTE(PciDeviceId) = __MAKER(34, 68),
  __ATTRIBUTE(MemoryClockRate) = __MAKER(36, 60),
  __ATTRIBUTE(L2CacheSize) = __MAKER(38, 19),
  __ATTRIBUTE(MaxThreadsPerMultiProcessor) = __MAKER(39, 57),
  __ATTRIBUTE(AsyncEngineCount) = __MAKER(40, 2),
  __ATTRIBUTE(UnifiedAddressing) = __MAKER(41, 85),
  __ATTRIBUTE(ComputeCapabilityMajor) = __MAKER(75, 23),
  __ATTRIBUTE(ComputeCapabilityMinor) = __MAKER(76, 61),
  __ATTRIBUTE(StreamPrioritiesSupported) = __MAKER(78, 78),
  __ATTRIBUTE(MaxSharedMemoryPerMultiprocessor) = __MAKER(81, 10002),
  __ATTRIBUTE(MaxRegistersPerMultiprocessor) = __MAKER(82, 72),
  __ATTRIBUTE(ManagedMemory) = __MAKER(83, 24),
  __ATTRIBUTE(IsMultiGpuBoard) = __MAKER(84, 17),
  __ATTRIBUTE(PageableMemoryAccess) = __MAKER(88, 65),
  __ATTRIBUTE(ConcurrentManagedAccess) = __MAKER(89, 9),
  __ATTRIBUTE(CooperativeLaunch) = __MAKER(95, 10),
  __ATTRIBUTE(MemoryPoolsSupported) = __MAKER(115, 88),
#if __MAKER(1, 0)
  cudaDevAttrGpuOverlap = 15,
  cudaDevAttrMultiProcessorCount = 16,
  cudaDevAttrKernelExecTimeout = 17,
  cudaDevAttrGlobalMemoryBusWidth = 37,
  cudaDevAttrPciDomainId = 50,
  cudaDevAttrMaxSharedMemoryPerBlockOptin = 97,
  cudaDevAttrMaxBlocksPerMultiprocessor = 106,
  cudaDevAttrClusterLaunch = 120,
#else
  hipDeviceAttributeCooperativeMultiDeviceLaunch = 11,
  hipDeviceAttributeMaxBlocksPerMultiProcessor = 25,
  hipDeviceAttributeMemoryBusWidth = 59,
  hipDeviceAttributeMultiprocessorCount = 63,
  hipDeviceAttributeClockInstructionRate = 10000,
  hipDeviceAttributeWallClockRate = 10017,
#endif
};
#undef __ATTRIBUTE

enum __API(ComputeMode) {
  __API(ComputeModeDefault), __API(ComputeModeExclusive), __API(ComputeModeProhibited),
  __API(ComputeModeExclusiveProcess),
};
enum __MAKER(cudaLimit, hipLimit_t) {
  __API(LimitStackSize), __API(LimitPrintfFifoSize), __API(LimitMallocHeapSize),
  __API(LimitDevRuntimeSyncDepth), __API(LimitDevRuntimePendingLaunchCount),
  __API(LimitMaxL2FetchGranularity), __API(LimitPersistingL2CacheSize),
};
enum __MAKER(cudaFuncCache, hipFuncCache_t) {
  __API(FuncCachePreferNone), __API(FuncCachePreferShared), __API(FuncCachePreferL1),
  __API(FuncCachePreferEqual),
};
enum __API(SharedMemConfig) {
  __API(SharedMemBankSizeDefault), __API(SharedMemBankSizeFourByte),
  __API(SharedMemBankSizeEightByte),
};
enum {
  __API(DeviceScheduleAuto) = 0,
  __API(DeviceScheduleSpin) = 1,
  __API(DeviceScheduleYield) = 2,
  __API(DeviceScheduleBlockingSync) = 4,
  __API(DeviceMapHost) = 8,
  __API(DeviceLmemResizeToMax) = 16,
  __API(CpuDeviceId) = -1,
  __API(InvalidDeviceId) = -2,
};

extern "C" {
__API(Error_t) __API(GetDeviceCount)(int*);
__API(Error_t) __API(GetDevice)(int*);
__API(Error_t) __API(SetDevice)(int);
__API(Error_t) __API(ChooseDevice)(int*, const __MAKER(cudaDeviceProp, hipDeviceProp_t)*);
__API(Error_t) __API(GetDeviceProperties)(__MAKER(cudaDeviceProp, hipDeviceProp_t)*, int);
__API(Error_t) __API(DeviceGetAttribute)(int*, __MAKER(cudaDeviceAttr, hipDeviceAttribute_t), int);
__API(Error_t) __API(DeviceGetPCIBusId)(char*, int, int);
__API(Error_t) __API(GetDeviceFlags)(unsigned*);
__API(Error_t) __API(SetDeviceFlags)(unsigned);
__API(Error_t) __API(DeviceSynchronize)();
__API(Error_t) __API(DeviceReset)();
__API(Error_t) __API(DeviceGetLimit)(size_t*, __MAKER(cudaLimit, hipLimit_t));
__API(Error_t) __API(DeviceSetLimit)(__MAKER(cudaLimit, hipLimit_t), size_t);
__API(Error_t) __API(DeviceGetCacheConfig)(__MAKER(cudaFuncCache, hipFuncCache_t)*);
__API(Error_t) __API(DeviceSetCacheConfig)(__MAKER(cudaFuncCache, hipFuncCache_t));
__API(Error_t) __API(DeviceGetSharedMemConfig)(__API(SharedMemConfig)*);
__API(Error_t) __API(DeviceSetSharedMemConfig)(__API(SharedMemConfig));
__API(Error_t) __API(DeviceCanAccessPeer)(int*, int, int);
__API(Error_t) __API(DeviceEnablePeerAccess)(int, unsigned);
__API(Error_t) __API(DeviceDisablePeerAccess)(int);
#if __MAKER(0, 1)
hipError_t hipInit(unsigned);
hipError_t hipDeviceGet(int*, int);
hipError_t hipDeviceGetName(char*, int, int);
hipError_t hipDeviceTotalMem(size_t*, int);
hipError_t hipDeviceComputeCapability(int*, int*, int);
#endif
}
// clang-format on
