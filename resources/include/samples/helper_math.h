// Arithmetic on vectors in the manner of shading languages. NVIDIA's samples keep theirs in a
// header of this name, which is in no SDK. This one is found only where the program's own is not.
#pragma once
#pragma clang system_header
#warning "helper_math.h was not found, so Lanescope's stands in for it"

// clang-format off
typedef unsigned int uint;
typedef unsigned short ushort;

#define __VECTOR static inline __attribute__((host, device, always_inline, nodebug))
// `each` is a macro that gives one element from the name of its axis and the further arguments.
#define __AXES_2(each, ...) each(x, __VA_ARGS__), each(y, __VA_ARGS__)
#define __AXES_3(each, ...) __AXES_2(each, __VA_ARGS__), each(z, __VA_ARGS__)
#define __AXES_4(each, ...) __AXES_3(each, __VA_ARGS__), each(w, __VA_ARGS__)
#define __MAKE(T, n, ...) { return make_##T##n(__AXES_##n(__VA_ARGS__)); }
#define __BOTH(axis, op) a.axis op b.axis
#define __LEFT(axis, op) a.axis op b
#define __RIGHT(axis, op) a op b.axis
#define __SAME(axis, ...) a
#define __CALL_1(axis, f) f(a.axis)
#define __CALL_2(axis, f) f(a.axis, b.axis)
#define __CLAMP_EACH(axis, ...) clamp(a.axis, low.axis, high.axis)
#define __CLAMP_ALL(axis, ...) clamp(a.axis, low, high)
#define __SMOOTH(axis, ...) smoothstep(low.axis, high.axis, a.axis)
#define __SUM_2(v) v.x + v.y
#define __SUM_3(v) __SUM_2(v) + v.z
#define __SUM_4(v) __SUM_3(v) + v.w

#define __ARITHMETIC(T, n, op)                                                                     \
  __VECTOR T##n operator op(T##n a, T##n b) __MAKE(T, n, __BOTH, op)                               \
  __VECTOR T##n operator op(T##n a, T b) __MAKE(T, n, __LEFT, op)                                  \
  __VECTOR T##n operator op(T a, T##n b) __MAKE(T, n, __RIGHT, op)                                 \
  __VECTOR void operator op##=(T##n& a, T##n b) { a = a op b; }                                    \
  __VECTOR void operator op##=(T##n& a, T b) { a = a op b; }
#define __CONVERT(T, n, From) __VECTOR T##n make_##T##n(From##n a) __MAKE(T, n, __CALL_1, T)
#define __OF_SIZE(T, n, A, B, least, most)                                                         \
  __ARITHMETIC(T, n, +) __ARITHMETIC(T, n, -) __ARITHMETIC(T, n, *) __ARITHMETIC(T, n, /)          \
  __CONVERT(T, n, A) __CONVERT(T, n, B)                                                            \
  __VECTOR T##n make_##T##n(T a) __MAKE(T, n, __SAME, )                                            \
  __VECTOR T##n operator-(T##n a) __MAKE(T, n, __CALL_1, -)                                        \
  __VECTOR T##n least(T##n a, T##n b) __MAKE(T, n, __CALL_2, least)                                \
  __VECTOR T##n most(T##n a, T##n b) __MAKE(T, n, __CALL_2, most)                                  \
  __VECTOR T##n clamp(T##n a, T low, T high) __MAKE(T, n, __CLAMP_ALL, )                           \
  __VECTOR T##n clamp(T##n a, T##n low, T##n high) __MAKE(T, n, __CLAMP_EACH, )                    \
  __VECTOR T dot(T##n a, T##n b) { const T##n products = a * b; return __SUM_##n(products); }
#define __OF_TYPE(T, ...)                                                                          \
  __VECTOR T clamp(T a, T low, T high) { return a < low ? low : a > high ? high : a; }             \
  __OF_SIZE(T, 2, __VA_ARGS__) __OF_SIZE(T, 3, __VA_ARGS__) __OF_SIZE(T, 4, __VA_ARGS__)           \
  __VECTOR T##2 make_##T##2(T##3 a) { return make_##T##2(a.x, a.y); }                              \
  __VECTOR T##3 make_##T##3(T##4 a) { return make_##T##3(a.x, a.y, a.z); }                         \
  __VECTOR T##3 make_##T##3(T##2 a, T z = 0) { return make_##T##3(a.x, a.y, z); }                  \
  __VECTOR T##4 make_##T##4(T##3 a, T w = 0) { return make_##T##4(a.x, a.y, a.z, w); }
__OF_TYPE(float, int, uint, fminf, fmaxf)
__OF_TYPE(int, float, uint, min, max)
__OF_TYPE(uint, float, int, min, max)

__VECTOR float lerp(float a, float b, float t) { return a + t * (b - a); }
__VECTOR float fracf(float a) { return a - floorf(a); }
__VECTOR float smoothstep(float low, float high, float a) {
  const float t = clamp((a - low) / (high - low), 0.0f, 1.0f);
  return t * t * (3 - 2 * t);
}
#define __GEOMETRY(n)                                                                              \
  __VECTOR float length(float##n a) { return sqrtf(dot(a, a)); }                                   \
  __VECTOR float##n normalize(float##n a) { return a * rsqrtf(dot(a, a)); }                        \
  __VECTOR float##n lerp(float##n a, float##n b, float t) { return a + t * (b - a); }              \
  __VECTOR float##n floorf(float##n a) __MAKE(float, n, __CALL_1, floorf)                          \
  __VECTOR float##n fracf(float##n a) __MAKE(float, n, __CALL_1, fracf)                            \
  __VECTOR float##n fabs(float##n a) __MAKE(float, n, __CALL_1, fabsf)                             \
  __VECTOR float##n fmodf(float##n a, float##n b) __MAKE(float, n, __CALL_2, fmodf)                \
  __VECTOR float##n smoothstep(float##n low, float##n high, float##n a) __MAKE(float, n, __SMOOTH, ) \
  __VECTOR int##n abs(int##n a) __MAKE(int, n, __CALL_1, abs)
__GEOMETRY(2) __GEOMETRY(3) __GEOMETRY(4)
__VECTOR float3 cross(float3 a, float3 b) {
  return make_float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
__VECTOR float3 reflect(float3 ray, float3 normal) { return ray - 2 * dot(normal, ray) * normal; }
// clang-format on
