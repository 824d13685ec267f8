// Memory of three dimensions, arrays, and the textures and surfaces that read them.

// clang-format off
struct __API(Extent) { size_t width, height, depth; };
struct __API(Pos) { size_t x, y, z; };
struct __API(PitchedPtr) {
  void* ptr;
  size_t pitch, xsize, ysize;
};
static inline __API(Extent) __MAKER(make_cudaExtent, make_hipExtent)(size_t width, size_t height, size_t depth) {
  return {width, height, depth};
}
static inline __API(Pos) __MAKER(make_cudaPos, make_hipPos)(size_t x, size_t y, size_t z) { return {x, y, z}; }
static inline __API(PitchedPtr) __MAKER(make_cudaPitchedPtr, make_hipPitchedPtr)(void* memory, size_t pitch,
                                                                                 size_t width, size_t height) {
  return {memory, pitch, width, height};
}

typedef struct __API(Array)* __API(Array_t);
typedef const __API(Array)* __API(Array_const_t);
typedef struct __API(MipmappedArray)* __API(MipmappedArray_t);
enum { __API(ArrayDefault) = 0, __API(ArrayLayered) = 1, __API(ArraySurfaceLoadStore) = 2, __API(ArrayCubemap) = 4 };
enum __API(ChannelFormatKind) {
  __API(ChannelFormatKindSigned), __API(ChannelFormatKindUnsigned), __API(ChannelFormatKindFloat),
  __API(ChannelFormatKindNone),
};
struct __API(ChannelFormatDesc) {
  int x, y, z, w;
  __API(ChannelFormatKind) f;
};
struct __API(Memcpy3DParms) {
  __API(Array_t) srcArray;
  __API(Pos) srcPos;
  __API(PitchedPtr) srcPtr;
  __API(Array_t) dstArray;
  __API(Pos) dstPos;
  __API(PitchedPtr) dstPtr;
  __API(Extent) extent;
  __API(MemcpyKind) kind;
};

typedef __MAKER(unsigned long long, struct __hip_texture*) __API(TextureObject_t);
typedef __MAKER(unsigned long long, struct __hip_surface*) __API(SurfaceObject_t);
enum __API(ResourceType) {
  __API(ResourceTypeArray), __API(ResourceTypeMipmappedArray), __API(ResourceTypeLinear),
  __API(ResourceTypePitch2D),
};
enum __API(TextureAddressMode) {
  __API(AddressModeWrap), __API(AddressModeClamp), __API(AddressModeMirror), __API(AddressModeBorder),
};
enum __API(TextureFilterMode) { __API(FilterModePoint), __API(FilterModeLinear) };
enum __API(TextureReadMode) { __API(ReadModeElementType), __API(ReadModeNormalizedFloat) };
enum __API(SurfaceBoundaryMode) { __API(BoundaryModeZero), __API(BoundaryModeClamp), __API(BoundaryModeTrap) };
enum { __API(TextureType1D) = 1, __API(TextureType2D) = 2, __API(TextureType3D) = 3 };
struct __API(ResourceDesc) {
  __API(ResourceType) resType;
  union {
    struct { __API(Array_t) array; } array;
    struct { __API(MipmappedArray_t) mipmap; } mipmap;
    struct { void* devPtr; __API(ChannelFormatDesc) desc; size_t sizeInBytes; } linear;
    struct { void* devPtr; __API(ChannelFormatDesc) desc; size_t width, height, pitchInBytes; } pitch2D;
    int reserved[32];
  } res;
  unsigned flags;
};
struct __API(TextureDesc) {
  __API(TextureAddressMode) addressMode[3];
  __API(TextureFilterMode) filterMode;
  __API(TextureReadMode) readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
  unsigned maxAnisotropy;
  __API(TextureFilterMode) mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization, seamlessCubemap;
};
struct __API(ResourceViewDesc);

extern "C" {
__API(Error_t) __API(Malloc3D)(__API(PitchedPtr)*, __API(Extent));
__API(Error_t) __API(Memset3D)(__API(PitchedPtr), int, __API(Extent));
__API(Error_t) __API(Memcpy3D)(const __API(Memcpy3DParms)*);
__API(Error_t) __API(Memcpy3DAsync)(const __API(Memcpy3DParms)*, __API(Stream_t) = 0);
__API(ChannelFormatDesc) __API(CreateChannelDesc)(int, int, int, int, __API(ChannelFormatKind));
__API(Error_t) __API(MallocArray)(__API(Array_t)*, const __API(ChannelFormatDesc)*, size_t, size_t = 0, unsigned = 0);
__API(Error_t) __API(Malloc3DArray)(__API(Array_t)*, const __API(ChannelFormatDesc)*, __API(Extent), unsigned = 0);
__API(Error_t) __API(FreeArray)(__API(Array_t));
__API(Error_t) __API(MemcpyToArray)(__API(Array_t), size_t, size_t, const void*, size_t, __API(MemcpyKind));
__API(Error_t) __API(MemcpyFromArray)(void*, __API(Array_const_t), size_t, size_t, size_t, __API(MemcpyKind));
__API(Error_t) __API(Memcpy2DToArray)(__API(Array_t), size_t, size_t, const void*, size_t, size_t, size_t,
                                      __API(MemcpyKind));
__API(Error_t) __API(Memcpy2DFromArray)(void*, size_t, __API(Array_const_t), size_t, size_t, size_t, size_t,
                                        __API(MemcpyKind));
__API(Error_t) __API(CreateTextureObject)(__API(TextureObject_t)*, const __API(ResourceDesc)*,
                                          const __API(TextureDesc)*, const __API(ResourceViewDesc)*);
__API(Error_t) __API(DestroyTextureObject)(__API(TextureObject_t));
__API(Error_t) __API(CreateSurfaceObject)(__API(SurfaceObject_t)*, const __API(ResourceDesc)*);
__API(Error_t) __API(DestroySurfaceObject)(__API(SurfaceObject_t));
}

template <typename _T>
static inline __API(ChannelFormatDesc) __API(CreateChannelDesc)() {
  typedef __lanescope::element_of<_T> _E;
  const int bits = 8 * sizeof(_E), count = sizeof(_T) / sizeof(_E);
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
          !__is_integral(_E) ? __API(ChannelFormatKindFloat)
          : __is_signed(_E)  ? __API(ChannelFormatKindSigned) : __API(ChannelFormatKindUnsigned)};
}
// clang-format on
