// Allocating, copying and filling linear memory, and the device's variables.

// clang-format off
enum __API(MemcpyKind) {
  __API(MemcpyHostToHost), __API(MemcpyHostToDevice), __API(MemcpyDeviceToHost),
  __API(MemcpyDeviceToDevice), __API(MemcpyDefault),
};
enum {
  __API(HostAllocDefault) = 0,
  __API(HostAllocPortable) = 1,
  __API(HostAllocMapped) = 2,
  __API(HostAllocWriteCombined) = 4,
  __API(HostRegisterDefault) = 0,
  __API(HostRegisterPortable) = 1,
  __API(HostRegisterMapped) = 2,
  __API(MemAttachGlobal) = 1,
  __API(MemAttachHost) = 2,
  __API(MemAttachSingle) = 4,
};
enum __API(MemoryAdvise) {
  __API(MemAdviseSetReadMostly) = 1, __API(MemAdviseUnsetReadMostly),
  __API(MemAdviseSetPreferredLocation), __API(MemAdviseUnsetPreferredLocation),
  __API(MemAdviseSetAccessedBy), __API(MemAdviseUnsetAccessedBy),
};
enum __API(MemRangeAttribute) {
  __API(MemRangeAttributeReadMostly) = 1, __API(MemRangeAttributePreferredLocation),
  __API(MemRangeAttributeAccessedBy), __API(MemRangeAttributeLastPrefetchLocation),
};
enum __API(MemoryType) {
  __API(MemoryTypeUnregistered), __API(MemoryTypeHost), __API(MemoryTypeDevice),
  __API(MemoryTypeManaged),
};
struct __MAKER(cudaPointerAttributes, hipPointerAttribute_t) {
  __API(MemoryType) type;
  int device;
  void *devicePointer, *hostPointer;
  __MAKER(long reserved[8], int isManaged; unsigned allocationFlags);
};
enum __API(MemLocationType) {
  __API(MemLocationTypeInvalid), __API(MemLocationTypeDevice), __API(MemLocationTypeHost),
};
struct __API(MemLocation) {
  __API(MemLocationType) type;
  int id;
};
typedef struct __MAKER(CUmemPoolHandle_st, ihipMemPoolHandle_t)* __API(MemPool_t);
enum __API(MemPoolAttr) {
  __API(MemPoolAttrReleaseThreshold) = 4, __API(MemPoolAttrReservedMemCurrent),
  __API(MemPoolAttrReservedMemHigh), __API(MemPoolAttrUsedMemCurrent), __API(MemPoolAttrUsedMemHigh),
};

extern "C" {
__API(Error_t) __API(Malloc)(void**, size_t);
__API(Error_t) __API(MallocManaged)(void**, size_t, unsigned = __API(MemAttachGlobal));
__API(Error_t) __API(MallocPitch)(void**, size_t*, size_t, size_t);
__API(Error_t) __API(MallocAsync)(void**, size_t, __API(Stream_t));
__API(Error_t) __API(MallocFromPoolAsync)(void**, size_t, __API(MemPool_t), __API(Stream_t));
__API(Error_t) __API(MallocHost)(void**, size_t);
__API(Error_t) __API(HostAlloc)(void**, size_t, unsigned);
__API(Error_t) __API(Free)(void*);
__API(Error_t) __API(FreeAsync)(void*, __API(Stream_t));
__API(Error_t) __API(FreeHost)(void*);
__API(Error_t) __API(HostRegister)(void*, size_t, unsigned);
__API(Error_t) __API(HostUnregister)(void*);
__API(Error_t) __API(HostGetDevicePointer)(void**, void*, unsigned);
__API(Error_t) __API(HostGetFlags)(unsigned*, void*);
__API(Error_t) __API(MemGetInfo)(size_t*, size_t*);
__API(Error_t) __API(PointerGetAttributes)(__MAKER(cudaPointerAttributes, hipPointerAttribute_t)*, const void*);
__API(Error_t) __API(MemRangeGetAttribute)(void*, size_t, __API(MemRangeAttribute), const void*, size_t);
__API(Error_t) __API(StreamAttachMemAsync)(__API(Stream_t), void*, size_t = 0, unsigned = __API(MemAttachSingle));
__API(Error_t) __API(DeviceGetDefaultMemPool)(__API(MemPool_t)*, int);
__API(Error_t) __API(MemPoolGetAttribute)(__API(MemPool_t), __API(MemPoolAttr), void*);
__API(Error_t) __API(MemPoolSetAttribute)(__API(MemPool_t), __API(MemPoolAttr), void*);
__API(Error_t) __API(MemPoolTrimTo)(__API(MemPool_t), size_t);

__API(Error_t) __API(Memcpy)(void*, const void*, size_t, __API(MemcpyKind));
__API(Error_t) __API(MemcpyAsync)(void*, const void*, size_t, __API(MemcpyKind), __API(Stream_t) = 0);
__API(Error_t) __API(Memcpy2D)(void*, size_t, const void*, size_t, size_t, size_t, __API(MemcpyKind));
__API(Error_t) __API(Memcpy2DAsync)(void*, size_t, const void*, size_t, size_t, size_t, __API(MemcpyKind),
                                    __API(Stream_t) = 0);
__API(Error_t) __API(MemcpyPeer)(void*, int, const void*, int, size_t);
__API(Error_t) __API(MemcpyPeerAsync)(void*, int, const void*, int, size_t, __API(Stream_t) = 0);
__API(Error_t) __API(Memset)(void*, int, size_t);
__API(Error_t) __API(MemsetAsync)(void*, int, size_t, __API(Stream_t) = 0);
__API(Error_t) __API(Memset2D)(void*, size_t, int, size_t, size_t);
__API(Error_t) __API(Memset2DAsync)(void*, size_t, int, size_t, size_t, __API(Stream_t) = 0);

__API(Error_t) __API(GetSymbolAddress)(void**, const void*);
__API(Error_t) __API(GetSymbolSize)(size_t*, const void*);
__API(Error_t) __API(MemcpyToSymbol)(const void*, const void*, size_t, size_t = 0,
                                     __API(MemcpyKind) = __API(MemcpyHostToDevice));
__API(Error_t) __API(MemcpyFromSymbol)(void*, const void*, size_t, size_t = 0,
                                       __API(MemcpyKind) = __API(MemcpyDeviceToHost));
__API(Error_t) __API(MemcpyToSymbolAsync)(const void*, const void*, size_t, size_t, __API(MemcpyKind),
                                          __API(Stream_t) = 0);
__API(Error_t) __API(MemcpyFromSymbolAsync)(void*, const void*, size_t, size_t, __API(MemcpyKind),
                                            __API(Stream_t) = 0);
}

#if __MAKER(1, 0)
extern "C" {
cudaError_t cudaMemPrefetchAsync(const void*, size_t, cudaMemLocation, unsigned, cudaStream_t = 0);
cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, cudaMemLocation);
}

// Before CUDA 13 these took a device's number.
static inline cudaMemLocation __lanescope_location(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}
static inline cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, int device, cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(memory, bytes, __lanescope_location(device), 0, stream);
}
static inline cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise(memory, bytes, advice, __lanescope_location(device));
}
#else
typedef void* hipDeviceptr_t;
enum : unsigned {
  hipHostMallocDefault = 0,
  hipHostMallocPortable = 1,
  hipHostMallocMapped = 2,
  hipHostMallocWriteCombined = 4,
  hipHostMallocNumaUser = 0x20000000,
  hipHostMallocCoherent = 0x40000000,
  hipHostMallocNonCoherent = 0x80000000,
};
extern "C" {
hipError_t hipMemPrefetchAsync(const void*, size_t, int, hipStream_t = 0);
hipError_t hipMemAdvise(const void*, size_t, hipMemoryAdvise, int);
hipError_t hipHostMalloc(void**, size_t, unsigned = hipHostMallocDefault);
hipError_t hipHostFree(void*);
hipError_t hipMemcpyWithStream(void*, const void*, size_t, hipMemcpyKind, hipStream_t);
hipError_t hipMemcpyHtoD(hipDeviceptr_t, const void*, size_t);
hipError_t hipMemcpyDtoH(void*, hipDeviceptr_t, size_t);
hipError_t hipMemcpyDtoD(hipDeviceptr_t, hipDeviceptr_t, size_t);
hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t, const void*, size_t, hipStream_t);
hipError_t hipMemcpyDtoHAsync(void*, hipDeviceptr_t, size_t, hipStream_t);
hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t, hipDeviceptr_t, size_t, hipStream_t);
hipError_t hipMemsetD8(hipDeviceptr_t, unsigned char, size_t);
hipError_t hipMemsetD32(hipDeviceptr_t, int, size_t);
}
#endif

// C++ may pass a pointer of any type without a cast.
#define __TYPED(name, parameters, ...)                                                             \
  template <typename _T>                                                                           \
  static inline __API(Error_t) __API(name) parameters { return __VA_ARGS__; }
__TYPED(Malloc, (_T** to, size_t bytes), __API(Malloc)((void**)to, bytes))
__TYPED(MallocManaged, (_T** to, size_t bytes, unsigned flags = __API(MemAttachGlobal)),
        __API(MallocManaged)((void**)to, bytes, flags))
__TYPED(MallocPitch, (_T** to, size_t* pitch, size_t width, size_t height),
        __API(MallocPitch)((void**)to, pitch, width, height))
__TYPED(MallocAsync, (_T** to, size_t bytes, __API(Stream_t) stream), __API(MallocAsync)((void**)to, bytes, stream))
__TYPED(MallocFromPoolAsync, (_T** to, size_t bytes, __API(MemPool_t) pool, __API(Stream_t) stream),
        __API(MallocFromPoolAsync)((void**)to, bytes, pool, stream))
__TYPED(MallocHost, (_T** to, size_t bytes, unsigned flags = 0), __API(HostAlloc)((void**)to, bytes, flags))
__TYPED(HostAlloc, (_T** to, size_t bytes, unsigned flags = 0), __API(HostAlloc)((void**)to, bytes, flags))
__TYPED(HostGetDevicePointer, (_T** to, void* host, unsigned flags), __API(HostGetDevicePointer)((void**)to, host, flags))
#if __MAKER(0, 1)
__TYPED(HostMalloc, (_T** to, size_t bytes, unsigned flags = 0), hipHostMalloc((void**)to, bytes, flags))
#endif

// And it may name a variable, where C takes its address.
__TYPED(GetSymbolAddress, (void** to, const _T& symbol), __API(GetSymbolAddress)(to, (const void*)&symbol))
__TYPED(GetSymbolSize, (size_t* to, const _T& symbol), __API(GetSymbolSize)(to, (const void*)&symbol))
__TYPED(MemcpyToSymbol, (const _T& symbol, const void* from, size_t bytes, size_t offset = 0,
                            __API(MemcpyKind) kind = __API(MemcpyHostToDevice)),
        __API(MemcpyToSymbol)((const void*)&symbol, from, bytes, offset, kind))
__TYPED(MemcpyFromSymbol, (void* to, const _T& symbol, size_t bytes, size_t offset = 0,
                              __API(MemcpyKind) kind = __API(MemcpyDeviceToHost)),
        __API(MemcpyFromSymbol)(to, (const void*)&symbol, bytes, offset, kind))
__TYPED(MemcpyToSymbolAsync, (const _T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                 __API(MemcpyKind) kind = __API(MemcpyHostToDevice), __API(Stream_t) stream = 0),
        __API(MemcpyToSymbolAsync)((const void*)&symbol, from, bytes, offset, kind, stream))
__TYPED(MemcpyFromSymbolAsync, (void* to, const _T& symbol, size_t bytes, size_t offset = 0,
                                   __API(MemcpyKind) kind = __API(MemcpyDeviceToHost), __API(Stream_t) stream = 0),
        __API(MemcpyFromSymbolAsync)(to, (const void*)&symbol, bytes, offset, kind, stream))
// clang-format on
