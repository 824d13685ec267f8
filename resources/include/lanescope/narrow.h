// A float of 16 bits and a pair of them, with their arithmetic. It is read once for half and once
// for bfloat16, which set:
//
//   __ONE, __TWO       the types, and __RAW and __RAW2 those of their bits
//   __NAME(a, b)       a name with the type's word in it: __NAME(__float2, _rn) is __float2half_rn
//   __DOUBLED          the function that makes a pair of one value
//   __VALUE            clang's own type
//   __PTX              PTX's name for the type
//   __HAS_ARITHMETIC   whether this GPU has PTX's instructions for it
//   __HAS_OPERATORS    whether the program wants + and the like
//
// On AMDGPU an operation is LLVM's own, and on NVPTX an instruction of inline PTX, as the makers'
// are. A GPU without that instruction computes in float.

// clang-format off
struct alignas(2) __RAW { unsigned short x; };
struct alignas(4) __RAW2 { unsigned short x, y; };

struct alignas(2) __ONE {
  __ONE() = default;
  LANESCOPE_COMMON_METHOD __ONE(float x) {
#if defined(__CUDA_ARCH__) && __HAS_ARITHMETIC
    asm("cvt.rn." __PTX ".f32 %0, %1;" : "=h"(__x) : "f"(x));
#else
    __x = __builtin_bit_cast(decltype(__x), __VALUE(x));
#endif
  }
  LANESCOPE_COMMON_METHOD __ONE(double x) {
#if defined(__CUDA_ARCH__) && __HAS_ARITHMETIC
    asm("cvt.rn." __PTX ".f64 %0, %1;" : "=h"(__x) : "d"(x));
#else
    __x = __builtin_bit_cast(decltype(__x), __VALUE(x));
#endif
  }
  template <typename _T, typename = typename __lanescope::only_if<__is_integral(_T) || __is_same(_T, __VALUE)>::type>
  LANESCOPE_COMMON_METHOD __ONE(_T x) : __x(__builtin_bit_cast(decltype(__x), __VALUE(x))) {}
  LANESCOPE_COMMON_METHOD constexpr __ONE(__RAW raw) : __x(__builtin_bit_cast(decltype(__x), raw.x)) {}

  LANESCOPE_COMMON_METHOD operator float() const {
#if defined(__CUDA_ARCH__) && __HAS_ARITHMETIC
    float wide;
    asm("cvt.f32." __PTX " %0, %1;" : "=f"(wide) : "h"(__x));
    return wide;
#else
    return __builtin_bit_cast(__VALUE, __x);
#endif
  }
  LANESCOPE_COMMON_METHOD operator __RAW() const { return {__builtin_bit_cast(unsigned short, __x)}; }

  LANESCOPE_PICK(__VALUE, unsigned short) __x;
};

struct alignas(4) __TWO {
  __TWO() = default;
  LANESCOPE_COMMON_METHOD constexpr __TWO(__ONE low, __ONE high) : x(low), y(high) {}
  LANESCOPE_COMMON_METHOD constexpr __TWO(__RAW2 raw) : x(__RAW{raw.x}), y(__RAW{raw.y}) {}

  // The second member has a pair copied as one word.
  union {
    struct { __ONE x, y; };
    LANESCOPE_PICK(__VALUE __attribute__((ext_vector_type(2))), unsigned) __both;
  };
};

#define __CAST(To, x) __builtin_bit_cast(To, x)
LANESCOPE_COMMON float __NAME(__, 2float)(__ONE x) { return x; }
LANESCOPE_COMMON __ONE __NAME(__float2, )(float x) { return x; }
LANESCOPE_COMMON __ONE __NAME(__double2, )(double x) { return x; }
LANESCOPE_COMMON short __NAME(__, _as_short)(__ONE x) { return __CAST(short, x); }
LANESCOPE_COMMON unsigned short __NAME(__, _as_ushort)(__ONE x) { return __CAST(unsigned short, x); }
LANESCOPE_COMMON __ONE __NAME(__short_as_, )(short x) { return __CAST(__ONE, x); }
LANESCOPE_COMMON __ONE __NAME(__ushort_as_, )(unsigned short x) { return __CAST(__ONE, x); }
LANESCOPE_COMMON __ONE __NAME(__float2, _rn)(float x) { return x; }

namespace __lanescope {
/// Rounds to nearest, and steps to the neighbour if that went the wrong way: 1 is up, -1 down, 0
/// towards zero.
LANESCOPE_COMMON __ONE __NAME(rounded_, )(double exact, int way) {
  const __ONE near = exact;
  const double got = float(near);
  const bool negative = __builtin_signbit(exact), grow = way == (negative ? -1 : 1);
  const bool larger = negative ? got < exact : got > exact, smaller = negative ? got > exact : got < exact;
  return __CAST(__ONE, short(__CAST(short, near) + (grow ? smaller : -larger)));
}
} // namespace __lanescope

#if defined(__CUDA_ARCH__) && __HAS_ARITHMETIC
#define __ROUND(x, ptx, way) ({ __ONE to; asm("cvt." ptx "." __PTX ".f32 %0, %1;" : "=h"(to.__x) : "f"(x)); to; })
#else
#define __ROUND(x, ptx, way) __lanescope::__NAME(rounded_, )(x, way)
#endif
LANESCOPE_COMMON __ONE __NAME(__float2, _rz)(float x) { return __ROUND(x, "rz", 0); }
LANESCOPE_COMMON __ONE __NAME(__float2, _ru)(float x) { return __ROUND(x, "rp", 1); }
LANESCOPE_COMMON __ONE __NAME(__float2, _rd)(float x) { return __ROUND(x, "rm", -1); }

#if defined(__CUDA_ARCH__) && __HAS_ARITHMETIC
#define __FROM_INTEGER(type, kind, ptx, way)                                                       \
  __ONE to;                                                                                        \
  asm("cvt." ptx "." __PTX "." type " %0, %1;" : "=h"(to.__x) : kind(x));                          \
  return to;
#define __TO_INTEGER(T, type, kind, ptx, rounded)                                                  \
  T to;                                                                                            \
  asm("cvt." ptx "i." type "." __PTX " %0, %1;" : "=" kind(to) : "h"(x.__x));                      \
  return to;
#else
#define __FROM_INTEGER(type, kind, ptx, way) return way == 2 ? __ONE(x) : __lanescope::__NAME(rounded_, )(x, way);
#define __TO_INTEGER(T, type, kind, ptx, rounded) return rounded(x);
#endif
#define __IN_MODE(T, name, type, kind, mode, ptx, way, rounded)                                    \
  LANESCOPE_COMMON __ONE __NAME(__##name##2, _##mode)(T x) { __FROM_INTEGER(type, kind, ptx, way) } \
  LANESCOPE_COMMON T __NAME(__, 2##name##_##mode)(__ONE x) { __TO_INTEGER(T, type, kind, ptx, rounded) }
#define __INTEGER(...)                                                                             \
  __IN_MODE(__VA_ARGS__, rn, "rn", 2, rintf) __IN_MODE(__VA_ARGS__, rz, "rz", 0, float)            \
  __IN_MODE(__VA_ARGS__, ru, "rp", 1, ceilf) __IN_MODE(__VA_ARGS__, rd, "rm", -1, floorf)
__INTEGER(short, short, "s16", "h")  __INTEGER(unsigned short, ushort, "u16", "h")
__INTEGER(int, int, "s32", "r")      __INTEGER(unsigned, uint, "u32", "r")
__INTEGER(long long, ll, "s64", "l") __INTEGER(unsigned long long, ull, "u64", "l")

// Making pairs, and taking them apart.
LANESCOPE_COMMON __TWO __NAME(make_, 2)(__ONE low, __ONE high) { return {low, high}; }
LANESCOPE_COMMON __TWO __NAME(__halves2, 2)(__ONE low, __ONE high) { return {low, high}; }
LANESCOPE_COMMON __TWO __NAME(__floats2, 2_rn)(float low, float high) {
#if __CUDA_ARCH__ >= 800
  unsigned both;
  asm("cvt.rn." __PTX "x2.f32 %0, %2, %1;" : "=r"(both) : "f"(low), "f"(high));
  return __CAST(__TWO, both);
#else
  return {low, high};
#endif
}
LANESCOPE_COMMON __TWO __NAME(__float22, 2_rn)(float2 both) { return __NAME(__floats2, 2_rn)(both.x, both.y); }
LANESCOPE_COMMON __TWO __NAME(__float2, 2_rn)(float x) { const __ONE each = x; return {each, each}; }
LANESCOPE_COMMON __TWO __DOUBLED(__ONE x) { return {x, x}; }
LANESCOPE_COMMON float2 __NAME(__, 22float2)(__TWO x) { return make_float2(x.x, x.y); }
LANESCOPE_COMMON __ONE __NAME(__low2, )(__TWO x) { return x.x; }
LANESCOPE_COMMON __ONE __NAME(__high2, )(__TWO x) { return x.y; }
LANESCOPE_COMMON float __low2float(__TWO x) { return x.x; }
LANESCOPE_COMMON float __high2float(__TWO x) { return x.y; }
LANESCOPE_COMMON __TWO __NAME(__low2, 2)(__TWO x) { return {x.x, x.x}; }
LANESCOPE_COMMON __TWO __NAME(__high2, 2)(__TWO x) { return {x.y, x.y}; }
LANESCOPE_COMMON __TWO __NAME(__lows2, 2)(__TWO x, __TWO y) { return {x.x, y.x}; }
LANESCOPE_COMMON __TWO __NAME(__highs2, 2)(__TWO x, __TWO y) { return {x.y, y.y}; }
LANESCOPE_COMMON __TWO __lowhigh2highlow(__TWO x) { return {x.y, x.x}; }

// Each operation is given as PTX's and as an expression of a, b and c.
#if defined(__CUDA_ARCH__) && __HAS_ARITHMETIC
#define __OPERANDS_1(Bits, kind) ";" : "=" kind(result) : kind(__CAST(Bits, x))
#define __OPERANDS_2(Bits, kind) ", %2" __OPERANDS_1(Bits, kind), kind(__CAST(Bits, y))
#define __OPERANDS_3(Bits, kind) ", %2, %3" __OPERANDS_1(Bits, kind), kind(__CAST(Bits, y)), kind(__CAST(Bits, z))
#define __ASM(T, Bits, kind, instruction, operands)                                                \
  Bits result;                                                                                     \
  asm(instruction " %0, %1" __OPERANDS_##operands(Bits, kind));                                    \
  return __CAST(T, result);
#define __OF_ONE(ptx, operands, value) __ASM(__ONE, unsigned short, "h", ptx "." __PTX, operands)
#define __OF_TWO(one, ptx, operands, value) __ASM(__TWO, unsigned, "r", ptx "." __PTX "x2", operands)
#elif defined(__HIP_DEVICE_COMPILE__)
#define __AS(As, T, value)                                                                         \
  const As a = __CAST(As, x), b = __CAST(As, y), c = __CAST(As, z);                                \
  return __CAST(T, As(value));
#define __OF_ONE(ptx, operands, value) __AS(__VALUE, __ONE, value)
#define __OF_TWO(one, ptx, operands, value)                                                        \
  typedef __VALUE _Pair __attribute__((ext_vector_type(2)));                                       \
  __AS(_Pair, __TWO, value)
#else
#define __OF_ONE(ptx, operands, value) const float a = x, b = y, c = z; return float(value);
#define __OF_TWO(one, ptx, operands, value) return {one(x.x, y.x, z.x), one(x.y, y.y, z.y)};
#endif
#define __OPERATION(name, ptx, operands, value)                                                    \
  namespace __lanescope {                                                                          \
  LANESCOPE_COMMON __ONE name##_of(__ONE x, __ONE y = {}, __ONE z = {}) { __OF_ONE(ptx, operands, value) } \
  LANESCOPE_COMMON __TWO name##_of(__TWO x, __TWO y = {}, __TWO z = {}) { __OF_TWO(name##_of, ptx, operands, value) } \
  }
__OPERATION(add, "add", 2, a + b)
__OPERATION(sub, "sub", 2, a - b)
__OPERATION(mul, "mul", 2, a * b)
__OPERATION(add_rn, "add.rn", 2, ({ _Pragma("clang fp contract(off)") a + b; }))
__OPERATION(sub_rn, "sub.rn", 2, ({ _Pragma("clang fp contract(off)") a - b; }))
__OPERATION(mul_rn, "mul.rn", 2, ({ _Pragma("clang fp contract(off)") a * b; }))
__OPERATION(fma, "fma.rn", 3, __builtin_elementwise_fma(a, b, c))
__OPERATION(neg, "neg", 1, -a)
__OPERATION(abs, "abs", 1, __builtin_elementwise_abs(a))
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
__OPERATION(min, "min", 2, __builtin_elementwise_minnum(a, b))
__OPERATION(max, "max", 2, __builtin_elementwise_maxnum(a, b))
#else
namespace __lanescope {
LANESCOPE_DEVICE __ONE min_of(__ONE x, __ONE y) { return fminf(x, y); }
LANESCOPE_DEVICE __ONE max_of(__ONE x, __ONE y) { return fmaxf(x, y); }
LANESCOPE_DEVICE __TWO min_of(__TWO x, __TWO y) { return {min_of(x.x, y.x), min_of(x.y, y.y)}; }
LANESCOPE_DEVICE __TWO max_of(__TWO x, __TWO y) { return {max_of(x.x, y.x), max_of(x.y, y.y)}; }
} // namespace __lanescope
#endif
namespace __lanescope {
LANESCOPE_COMMON __ONE div_of(__ONE x, __ONE y) {
  return LANESCOPE_PICK(__VALUE(x.__x / y.__x), float(x) / float(y));
}
LANESCOPE_COMMON __TWO div_of(__TWO x, __TWO y) { return {div_of(x.x, y.x), div_of(x.y, y.y)}; }
/// Clamps to [0, 1], and makes a NaN 0.
LANESCOPE_COMMON __ONE saturated(__ONE x) { return float(x) > 1 ? __ONE(1) : float(x) > 0 ? x : __ONE(0); }
LANESCOPE_COMMON __TWO saturated(__TWO x) { return {saturated(x.x), saturated(x.y)}; }
} // namespace __lanescope

#define __FUNCTIONS(T, n)                                                                          \
  __BINARY(T, __hadd##n, add_of(x, y))          __BINARY(T, __hsub##n, sub_of(x, y))               \
  __BINARY(T, __hmul##n, mul_of(x, y))          __BINARY(T, __h##n##div, div_of(x, y))             \
  __BINARY(T, __hadd##n##_rn, add_rn_of(x, y))  __BINARY(T, __hsub##n##_rn, sub_rn_of(x, y))       \
  __BINARY(T, __hmul##n##_rn, mul_rn_of(x, y))                                                     \
  __BINARY(T, __hmin##n, min_of(x, y))          __BINARY(T, __hmax##n, max_of(x, y))               \
  __BINARY(T, __hadd##n##_sat, saturated(__hadd##n(x, y)))                                         \
  __BINARY(T, __hsub##n##_sat, saturated(__hsub##n(x, y)))                                         \
  __BINARY(T, __hmul##n##_sat, saturated(__hmul##n(x, y)))                                         \
  LANESCOPE_COMMON T __hneg##n(T x) { return __lanescope::neg_of(x); }                             \
  LANESCOPE_COMMON T __habs##n(T x) { return __lanescope::abs_of(x); }                             \
  LANESCOPE_COMMON T __hfma##n(T x, T y, T z) { return __lanescope::fma_of(x, y, z); }             \
  LANESCOPE_COMMON T __hfma##n##_sat(T x, T y, T z) { return __lanescope::saturated(__hfma##n(x, y, z)); }
#define __BINARY(T, name, call) LANESCOPE_COMMON T name(T x, T y) { return __lanescope::call; }
__FUNCTIONS(__ONE, )
__FUNCTIONS(__TWO, 2)

// A comparison with a u also holds for a NaN. Of pairs, it gives 1 or 0 for each, or with a b whether
// both hold.
#if defined(__CUDA_ARCH__) && __HAS_ARITHMETIC
#define __COMPARE(name, holds)                                                                     \
  unsigned short result;                                                                           \
  asm("{ .reg .pred p; setp." #name "." __PTX " p, %1, %2; selp.u16 %0, 1, 0, p; }"                \
      : "=h"(result) : "h"(x.__x), "h"(y.__x));                                                    \
  return result;
#else
#define __COMPARE(name, holds) const auto a = __CAST(__VALUE, x), b = __CAST(__VALUE, y); return holds;
#endif
#define __COMPARISON(name, holds)                                                                  \
  LANESCOPE_COMMON bool __h##name(__ONE x, __ONE y) { __COMPARE(name, holds) }                     \
  LANESCOPE_COMMON __TWO __h##name##2(__TWO x, __TWO y) { return {__h##name(x.x, y.x), __h##name(x.y, y.y)}; } \
  LANESCOPE_COMMON bool __hb##name##2(__TWO x, __TWO y) { return __h##name(x.x, y.x) && __h##name(x.y, y.y); }
__COMPARISON(eq, a == b)            __COMPARISON(equ, !(a < b || a > b))
__COMPARISON(ne, a < b || a > b)    __COMPARISON(neu, a != b)
__COMPARISON(lt, a < b)             __COMPARISON(ltu, !(a >= b))
__COMPARISON(le, a <= b)            __COMPARISON(leu, !(a > b))
__COMPARISON(gt, a > b)             __COMPARISON(gtu, !(a <= b))
__COMPARISON(ge, a >= b)            __COMPARISON(geu, !(a < b))
LANESCOPE_COMMON bool __hisnan(__ONE x) { return __hneu(x, x); }
LANESCOPE_COMMON __TWO __hisnan2(__TWO x) { return __hneu2(x, x); }
// Where the plain forms let a number win over a NaN, these give the NaN.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
__OPERATION(min_nan, "min.NaN", 2, __builtin_elementwise_minimum(a, b))
__OPERATION(max_nan, "max.NaN", 2, __builtin_elementwise_maximum(a, b))
__OPERATION(relu, "fma.rn.relu", 3, __builtin_elementwise_maximum(__builtin_elementwise_fma(a, b, c), decltype(a)(0)))
#define __WITH_NAN(T, n)                                                                           \
  __BINARY(T, __hmin##n##_nan, min_nan_of(x, y)) __BINARY(T, __hmax##n##_nan, max_nan_of(x, y))    \
  LANESCOPE_COMMON T __hfma##n##_relu(T x, T y, T z) { return __lanescope::relu_of(x, y, z); }
__WITH_NAN(__ONE, )
__WITH_NAN(__TWO, 2)
#endif
/// -1 for the negative infinity.
LANESCOPE_COMMON int __hisinf(__ONE x) { return __builtin_isinf_sign(float(x)); }

#if __HAS_OPERATORS
#define __OPERATOR(T, op, name)                                                                    \
  LANESCOPE_COMMON T operator op(const T& x, const T& y) { return __lanescope::name##_of(x, y); }  \
  LANESCOPE_COMMON T& operator op##=(T& x, const T& y) { return x = x op y; }
#define __RELATION(T, op, name) LANESCOPE_COMMON bool operator op(const T& x, const T& y) { return name(x, y); }
#define __OPERATORS(T, b, n)                                                                       \
  __OPERATOR(T, +, add) __OPERATOR(T, -, sub) __OPERATOR(T, *, mul) __OPERATOR(T, /, div)          \
  __RELATION(T, ==, __h##b##eq##n) __RELATION(T, !=, __h##b##neu##n) __RELATION(T, <, __h##b##lt##n) \
  __RELATION(T, <=, __h##b##le##n) __RELATION(T, >, __h##b##gt##n)   __RELATION(T, >=, __h##b##ge##n) \
  LANESCOPE_COMMON T operator+(const T& x) { return x; }                                           \
  LANESCOPE_COMMON T operator-(const T& x) { return __hneg##n(x); }
__OPERATORS(__ONE, , )
__OPERATORS(__TWO, b, 2)
LANESCOPE_COMMON __ONE& operator++(__ONE& x) { return x += 1; }
LANESCOPE_COMMON __ONE& operator--(__ONE& x) { return x -= 1; }
LANESCOPE_COMMON __ONE operator++(__ONE& x, int) { const __ONE old = x; ++x; return old; }
LANESCOPE_COMMON __ONE operator--(__ONE& x, int) { const __ONE old = x; --x; return old; }
#endif

// The maths functions compute in float.
#define __MATHS(name, value)                                                                       \
  LANESCOPE_DEVICE __ONE h##name(__ONE narrow) { const float x = narrow; return value; }           \
  LANESCOPE_DEVICE __TWO h2##name(__TWO x) { return {h##name(x.x), h##name(x.y)}; }
__MATHS(sqrt, sqrtf(x))   __MATHS(rsqrt, rsqrtf(x))   __MATHS(rcp, 1 / x)
__MATHS(exp, __expf(x))   __MATHS(exp2, exp2f(x))     __MATHS(exp10, __exp10f(x))
__MATHS(log, __logf(x))   __MATHS(log2, __log2f(x))   __MATHS(log10, __log10f(x))
__MATHS(sin, sinf(x))     __MATHS(cos, cosf(x))       __MATHS(tanh, tanhf(x))
__MATHS(ceil, ceilf(x))   __MATHS(floor, floorf(x))   __MATHS(trunc, truncf(x))  __MATHS(rint, rintf(x))

#ifdef __HIP__
LANESCOPE_DEFAULT __ONE atomicAdd(__ONE* address, __ONE value) {
  return __hip_atomic_fetch_add(&address->__x, value.__x, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
// A pair's halves are each atomic, and not together.
LANESCOPE_DEFAULT __TWO atomicAdd(__TWO* address, __TWO value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
#elif __HAS_ARITHMETIC
LANESCOPE_DEFAULT __ONE atomicAdd(__ONE* address, __ONE value) {
  asm volatile("atom.add.noftz." __PTX " %0, [%1], %2;" : "=h"(value.__x) : "l"(address), "h"(value.__x) : "memory");
  return value;
}
LANESCOPE_DEFAULT __TWO atomicAdd(__TWO* address, __TWO value) {
  unsigned old;
  asm volatile("atom.add.noftz." __PTX "x2 %0, [%1], %2;" : "=r"(old) : "l"(address), "r"(__CAST(unsigned, value)) : "memory");
  return __CAST(__TWO, old);
}
#else
LANESCOPE_DEFAULT __ONE atomicAdd(__ONE* address, __ONE value) {
  __ONE old = *address;
  for (unsigned short seen; (seen = atomicCAS(&address->__x, old.__x, __hadd(old, value).__x)) != old.__x;)
    old.__x = seen;
  return old;
}
LANESCOPE_DEFAULT __TWO atomicAdd(__TWO* address, __TWO value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
#endif
// clang-format on

#undef __ONE
#undef __TWO
#undef __RAW
#undef __RAW2
#undef __NAME
#undef __DOUBLED
#undef __VALUE
#undef __PTX
#undef __HAS_ARITHMETIC
#undef __HAS_OPERATORS
#undef __ROUND
#undef __FROM_INTEGER
#undef __TO_INTEGER
#undef __OF_ONE
#undef __OF_TWO
#undef __COMPARE
