// Reading textures, and reading and writing surfaces. A texel has four channels of 32 bits, of
// which the caller's type takes the first few.
#pragma once

// clang-format off
#define LANESCOPE_UNWRAP(...) __VA_ARGS__

namespace __lanescope {

/// The type in which the hardware returns the channels of a _T.
template <typename _T, typename _E = element_of<_T>>
using channel_of = typename either<!__is_integral(_E), float, typename either<__is_signed(_E), int, unsigned>::type>::type;

template <typename _T, typename _Channels>
LANESCOPE_DEVICE _T texel(const _Channels& channels) {
  typedef element_of<_T> _E;
  const _E all[] = {_E(channels[0]), _E(channels[1]), _E(channels[2]), _E(channels[3])};
  _T value;
  __builtin_memcpy(&value, all, sizeof value);
  return value;
}

/// A texture or surface object of either maker's API.
struct image {
  LANESCOPE_METHOD image(unsigned long long handle) : handle(handle) {}
  LANESCOPE_METHOD image(const void* handle) : handle((unsigned long long)handle) {}
  unsigned long long handle;
};

} // namespace __lanescope

#ifdef __HIP__

// An object is the address of an image's descriptor, and its sampler's lies 12 words on.
#define LANESCOPE_DESCRIPTOR __attribute__((address_space(4))) unsigned*
#define LANESCOPE_OF(T, count) T __attribute__((ext_vector_type(count)))
typedef LANESCOPE_OF(float, 2) __lanescope_float2;
typedef LANESCOPE_OF(float, 4) __lanescope_float4;
typedef LANESCOPE_OF(int, 2) __lanescope_int2;
typedef LANESCOPE_OF(int, 4) __lanescope_int4;
#define LANESCOPE_SAMPLER(name, ...)                                                               \
  extern "C" __device__ __lanescope_float4 __ockl_image_##name(LANESCOPE_DESCRIPTOR, __VA_ARGS__);
LANESCOPE_SAMPLER(load_1Db, int)
LANESCOPE_SAMPLER(load_1D, int)
LANESCOPE_SAMPLER(load_2D, __lanescope_int2)
LANESCOPE_SAMPLER(load_3D, __lanescope_int4)
LANESCOPE_SAMPLER(sample_1D, LANESCOPE_DESCRIPTOR, float)
LANESCOPE_SAMPLER(sample_2D, LANESCOPE_DESCRIPTOR, __lanescope_float2)
LANESCOPE_SAMPLER(sample_3D, LANESCOPE_DESCRIPTOR, __lanescope_float4)
LANESCOPE_SAMPLER(sample_1Da, LANESCOPE_DESCRIPTOR, __lanescope_float2)
LANESCOPE_SAMPLER(sample_2Da, LANESCOPE_DESCRIPTOR, __lanescope_float4)
LANESCOPE_SAMPLER(sample_CM, LANESCOPE_DESCRIPTOR, __lanescope_float4)
LANESCOPE_SAMPLER(sample_lod_2D, LANESCOPE_DESCRIPTOR, __lanescope_float2, float)
extern "C" __device__ void __ockl_image_store_1D(LANESCOPE_DESCRIPTOR, int, __lanescope_float4);
extern "C" __device__ void __ockl_image_store_2D(LANESCOPE_DESCRIPTOR, __lanescope_int2, __lanescope_float4);
extern "C" __device__ void __ockl_image_store_3D(LANESCOPE_DESCRIPTOR, __lanescope_int4, __lanescope_float4);

#define LANESCOPE_FETCH(call, ...)                                                                 \
  const auto descriptor = (LANESCOPE_DESCRIPTOR)from.handle;                                       \
  const __lanescope_float4 bits = __ockl_image_##call;                                             \
  __lanescope::channel_of<_T> channels[4];                                                         \
  __builtin_memcpy(channels, &bits, sizeof channels);                                              \
  return __lanescope::texel<_T>(channels);
#define LANESCOPE_SURFACE(n, amdgpu, place, operands, ...)                                         \
  template <typename _T>                                                                           \
  LANESCOPE_DEVICE _T surf##n##Dread(__lanescope::image from, __VA_ARGS__, int = 2) {              \
    x /= int(sizeof(_T));                                                                          \
    LANESCOPE_FETCH(load_##n##D(descriptor, amdgpu))                                               \
  }                                                                                                \
  template <typename _T>                                                                           \
  LANESCOPE_DEVICE void surf##n##Dwrite(_T value, __lanescope::image to, __VA_ARGS__, int = 2) {   \
    __lanescope::element_of<_T> all[4] = {};                                                       \
    __builtin_memcpy(all, &value, sizeof value);                                                   \
    const __lanescope::channel_of<_T> channels[4] = {all[0], all[1], all[2], all[3]};              \
    x /= int(sizeof(_T));                                                                          \
    __ockl_image_store_##n##D((LANESCOPE_DESCRIPTOR)to.handle, amdgpu,                             \
                              __builtin_bit_cast(__lanescope_float4, channels));                   \
  }

#else

#define LANESCOPE_TEX(type, kind, form, from, place, ...)                                          \
  asm("tex." form ".v4." type "." from " {%0, %1, %2, %3}, [%4, " place ";"                        \
               : "=" kind(channels[0]), "=" kind(channels[1]), "=" kind(channels[2]), "=" kind(channels[3]) \
               : __VA_ARGS__);
#define LANESCOPE_FETCH(call, form, type, place, ...)                                              \
  typedef __lanescope::channel_of<_T> _C;                                                          \
  _C channels[4];                                                                                  \
  if constexpr (__is_same(_C, float)) LANESCOPE_TEX("f32", "f", form, type, place, "l"(from.handle), __VA_ARGS__) \
  else if constexpr (__is_same(_C, int)) LANESCOPE_TEX("s32", "r", form, type, place, "l"(from.handle), __VA_ARGS__) \
  else LANESCOPE_TEX("u32", "r", form, type, place, "l"(from.handle), __VA_ARGS__)                 \
  return __lanescope::texel<_T>(channels);

// A surface moves bytes. Operands 0 to 3 hold them, and a narrower form leaves some unused.
#define LANESCOPE_BY_SIZE(each, ...)                                                               \
  if constexpr (sizeof(_T) == 1) each("b8", "{%0}", short, "h", __VA_ARGS__)                       \
  else if constexpr (sizeof(_T) == 2) each("b16", "{%0}", short, "h", __VA_ARGS__)                 \
  else if constexpr (sizeof(_T) == 4) each("b32", "{%0}", int, "r", __VA_ARGS__)                   \
  else if constexpr (sizeof(_T) == 8) each("v2.b32", "{%0, %1}", int, "r", __VA_ARGS__)            \
  else each("v4.b32", "{%0, %1, %2, %3}", int, "r", __VA_ARGS__)
#define LANESCOPE_BY_MODE(before, after, ...)                                                      \
  if (mode == 0) asm volatile(before ".zero " after __VA_ARGS__);                                  \
  else if (mode == 1) asm volatile(before ".clamp " after __VA_ARGS__);                            \
  else asm volatile(before ".trap " after __VA_ARGS__);
#define LANESCOPE_SULD(type, data, Word, kind, n, place, ...)                                      \
  {                                                                                                \
    Word w[4];                                                                                     \
    LANESCOPE_BY_MODE("suld.b." #n "d." type, data ", [%4, " place "];",                           \
                      : "=" kind(w[0]), "=" kind(w[1]), "=" kind(w[2]), "=" kind(w[3]) : "l"(from.handle), __VA_ARGS__) \
    __builtin_memcpy(&value, w, sizeof value);                                                     \
  }
#define LANESCOPE_SUST(type, data, Word, kind, n, place, ...)                                      \
  {                                                                                                \
    Word w[4] = {};                                                                                \
    __builtin_memcpy(w, &value, sizeof value);                                                     \
    LANESCOPE_BY_MODE("sust.b." #n "d." type, "[%4, " place "], " data ";",                        \
                      :: kind(w[0]), kind(w[1]), kind(w[2]), kind(w[3]), "l"(to.handle), __VA_ARGS__) \
  }
#define LANESCOPE_SURFACE(n, amdgpu, place, operands, ...)                                         \
  template <typename _T>                                                                           \
  LANESCOPE_DEVICE _T surf##n##Dread(__lanescope::image from, __VA_ARGS__, int mode = 2) {         \
    _T value;                                                                                      \
    LANESCOPE_BY_SIZE(LANESCOPE_SULD, n, place, LANESCOPE_UNWRAP operands)                           \
    return value;                                                                                  \
  }                                                                                                \
  template <typename _T>                                                                           \
  LANESCOPE_DEVICE void surf##n##Dwrite(_T value, __lanescope::image to, __VA_ARGS__, int mode = 2) { \
    LANESCOPE_BY_SIZE(LANESCOPE_SUST, n, place, LANESCOPE_UNWRAP operands)                           \
  }

#endif

#ifdef LANESCOPE_NO_TEXTURE_REFERENCES
#define texture __lanescope_texture
#endif
/// A texture reference: a variable that names a texture. CUDA 12 dropped them, so a newer program
/// may have its own use for the name.
template <typename _T, int _Axes = 1, int _Normalised = 0>
struct __attribute__((device_builtin_texture_type)) texture {
  unsigned long long handle;
  int normalized, filterMode, addressMode[3];
};

namespace __lanescope {
template <typename _T, int _Axes, int _Normalised>
LANESCOPE_DEVICE image image_of(texture<_T, _Axes, _Normalised> reference) {
#ifdef __HIP__
  return reference.handle;
#else
  unsigned long long handle;
  asm("mov.b64 %0, %1;" : "=l"(handle) : "l"(reference));
  return handle;
#endif
}
template <typename _T, int _Normalised, size_t _Count = sizeof(_T) / sizeof(element_of<_T>)>
using read_as = typename either<!_Normalised, _T, typename either<_Count == 1, float,
                                typename either<_Count == 2, float2, float4>::type>::type>::type;
} // namespace __lanescope

#define LANESCOPE_TEXTURE(name, parameters, arguments, ...)                                        \
  template <typename _T>                                                                           \
  LANESCOPE_DEVICE _T name(__lanescope::image from, LANESCOPE_UNWRAP parameters) { LANESCOPE_FETCH(__VA_ARGS__) } \
  template <typename _T>                                                                           \
  LANESCOPE_DEVICE void name(_T* to, __lanescope::image from, LANESCOPE_UNWRAP parameters) {       \
    *to = name<_T>(from, LANESCOPE_UNWRAP arguments);                                              \
  }                                                                                                \
  template <typename _T, int _Axes, int _Normalised>                                               \
  LANESCOPE_DEVICE __lanescope::read_as<_T, _Normalised> name(texture<_T, _Axes, _Normalised> from, \
                                                              LANESCOPE_UNWRAP parameters) {       \
    return name<__lanescope::read_as<_T, _Normalised>>(__lanescope::image_of(from), LANESCOPE_UNWRAP arguments); \
  }
LANESCOPE_TEXTURE(tex1Dfetch, (int x), (x), load_1Db(descriptor, x), "1d", "s32", "{%5}]", "r"(x))
LANESCOPE_TEXTURE(tex1D, (float x), (x), sample_1D(descriptor, descriptor + 12, x), "1d", "f32", "{%5}]", "f"(x))
LANESCOPE_TEXTURE(tex2D, (float x, float y), (x, y),
                  sample_2D(descriptor, descriptor + 12, __lanescope_float2{x, y}),
                  "2d", "f32", "{%5, %6}]", "f"(x), "f"(y))
LANESCOPE_TEXTURE(tex3D, (float x, float y, float z), (x, y, z),
                  sample_3D(descriptor, descriptor + 12, __lanescope_float4{x, y, z, 0}),
                  "3d", "f32", "{%5, %6, %7, %7}]", "f"(x), "f"(y), "f"(z))
LANESCOPE_TEXTURE(texCubemap, (float x, float y, float z), (x, y, z),
                  sample_CM(descriptor, descriptor + 12, __lanescope_float4{x, y, z, 0}),
                  "cube", "f32", "{%5, %6, %7, %7}]", "f"(x), "f"(y), "f"(z))
LANESCOPE_TEXTURE(tex1DLayered, (float x, int layer), (x, layer),
                  sample_1Da(descriptor, descriptor + 12, __lanescope_float2{x, float(layer)}),
                  "a1d", "f32", "{%5, %6}]", "r"(layer), "f"(x))
LANESCOPE_TEXTURE(tex2DLayered, (float x, float y, int layer), (x, y, layer),
                  sample_2Da(descriptor, descriptor + 12, __lanescope_float4{x, y, float(layer), 0}),
                  "a2d", "f32", "{%5, %6, %7, %7}]", "r"(layer), "f"(x), "f"(y))
LANESCOPE_TEXTURE(tex2DLod, (float x, float y, float level), (x, y, level),
                  sample_lod_2D(descriptor, descriptor + 12, __lanescope_float2{x, y}, level),
                  "level.2d", "f32", "{%5, %6}], %7", "f"(x), "f"(y), "f"(level))

#undef texture

// x counts bytes.
LANESCOPE_SURFACE(1, x, "{%5}", ("r"(x)), int x)
LANESCOPE_SURFACE(2, (__lanescope_int2{x, y}), "{%5, %6}", ("r"(x), "r"(y)), int x, int y)
LANESCOPE_SURFACE(3, (__lanescope_int4{x, y, z, 0}), "{%5, %6, %7, %7}", ("r"(x), "r"(y), "r"(z)), int x, int y, int z)
#define LANESCOPE_SURFACE_READ(name)                                                               \
  template <typename _T, typename... _Place>                                                       \
  LANESCOPE_DEVICE void name(_T* to, __lanescope::image from, int x, _Place... more) { *to = name<_T>(from, x, more...); }
LANESCOPE_SURFACE_READ(surf1Dread) LANESCOPE_SURFACE_READ(surf2Dread) LANESCOPE_SURFACE_READ(surf3Dread)
    // clang-format on
