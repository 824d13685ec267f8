// The maths library on the device, for float and double, in C's names and C++'s.
//
// What the maker's library does in an instruction or two is done here. The rest stays a call of
// that library (__nv_*, __ocml_*), which is linked where there is one.
//
// This comes before <cmath>. clang lets a constexpr function of <cmath> run on the device unless
// the device has its own already, and NVPTX cannot lower what <cmath> would call.
#pragma once

#define LANESCOPE_F32(name) LANESCOPE_PICK(__ocml_##name##_f32, __nv_##name##f)
#define LANESCOPE_F64(name) LANESCOPE_PICK(__ocml_##name##_f64, __nv_##name)
#define LANESCOPE_PURE extern "C" __device__ __attribute__((const))

// A function's forms: namef(float), name(float), name(double), and name of integers as doubles.
#define LANESCOPE_UNARY_TO(F, D, name, ofFloat, ofDouble)                                          \
  LANESCOPE_DEVICE F name##f(float x) {                                                            \
    return ofFloat;                                                                                \
  }                                                                                                \
  LANESCOPE_DEVICE F name(float x) {                                                               \
    return ofFloat;                                                                                \
  }                                                                                                \
  LANESCOPE_DEVICE D name(double x) {                                                              \
    return ofDouble;                                                                               \
  }                                                                                                \
  template <typename _T>                                                                           \
  LANESCOPE_DEVICE typename __lanescope::only_if<__is_integral(_T), D>::type name(_T x) {          \
    return name(double(x));                                                                        \
  }                                                                                                \
  namespace std {                                                                                  \
  using ::name;                                                                                    \
  using ::name##f;                                                                                 \
  }
#define LANESCOPE_UNARY(name, ofFloat, ofDouble)                                                   \
  LANESCOPE_UNARY_TO(float, double, name, ofFloat, ofDouble)
#define LANESCOPE_BINARY(name, ofFloat, ofDouble)                                                  \
  LANESCOPE_DEVICE float name##f(float x, float y) {                                               \
    return ofFloat;                                                                                \
  }                                                                                                \
  LANESCOPE_DEVICE float name(float x, float y) {                                                  \
    return ofFloat;                                                                                \
  }                                                                                                \
  LANESCOPE_DEVICE double name(double x, double y) {                                               \
    return ofDouble;                                                                               \
  }                                                                                                \
  template <typename _A, typename _B>                                                              \
  LANESCOPE_DEVICE                                                                                 \
      typename __lanescope::only_if<__is_arithmetic(_A) && __is_arithmetic(_B), double>::type      \
      name(_A x, _B y) {                                                                           \
    return name(double(x), double(y));                                                             \
  }                                                                                                \
  namespace std {                                                                                  \
  using ::name;                                                                                    \
  using ::name##f;                                                                                 \
  }

// Calls of the library, where AMD may have another name.
#define LANESCOPE_DECLARE(symbol, amd)                                                             \
  LANESCOPE_PURE float LANESCOPE_PICK(__ocml_##amd##_f32, __nv_##symbol##f)(float);                \
  LANESCOPE_PURE double LANESCOPE_PICK(__ocml_##amd##_f64, __nv_##symbol)(double)
#define LANESCOPE_RENAMED(name, amd)                                                               \
  LANESCOPE_DECLARE(name, amd);                                                                    \
  LANESCOPE_UNARY(name, LANESCOPE_PICK(__ocml_##amd##_f32, __nv_##name##f)(x),                     \
                  LANESCOPE_PICK(__ocml_##amd##_f64, __nv_##name)(x))
#define LANESCOPE_CALL(name) LANESCOPE_RENAMED(name, name)
#define LANESCOPE_CALL_2(name)                                                                     \
  LANESCOPE_PURE float LANESCOPE_F32(name)(float, float);                                          \
  LANESCOPE_PURE double LANESCOPE_F64(name)(double, double);                                       \
  LANESCOPE_BINARY(name, LANESCOPE_F32(name)(x, y), LANESCOPE_F64(name)(x, y))
// AMDGPU's back end has the float form.
#define LANESCOPE_CALL_OR_LOWER(name)                                                              \
  LANESCOPE_DECLARE(name, name);                                                                   \
  LANESCOPE_UNARY(name, LANESCOPE_PICK(__builtin_##name##f, __nv_##name##f)(x),                    \
                  LANESCOPE_F64(name)(x))
#define LANESCOPE_BUILTIN(name) LANESCOPE_UNARY(name, __builtin_##name##f(x), __builtin_##name(x))

// clang-format off
LANESCOPE_CALL(sin)    LANESCOPE_CALL(cos)    LANESCOPE_CALL(tan)
LANESCOPE_CALL(asin)   LANESCOPE_CALL(acos)   LANESCOPE_CALL(atan)
LANESCOPE_CALL(sinh)   LANESCOPE_CALL(cosh)   LANESCOPE_CALL(tanh)
LANESCOPE_CALL(asinh)  LANESCOPE_CALL(acosh)  LANESCOPE_CALL(atanh)
LANESCOPE_CALL(sinpi)  LANESCOPE_CALL(cospi)  LANESCOPE_CALL(expm1)  LANESCOPE_CALL(log1p)
LANESCOPE_CALL(cbrt)   LANESCOPE_CALL(rcbrt)  LANESCOPE_CALL(tgamma) LANESCOPE_CALL(lgamma)
LANESCOPE_CALL(erf)    LANESCOPE_CALL(erfc)   LANESCOPE_CALL(erfcx)
LANESCOPE_CALL(erfinv) LANESCOPE_CALL(erfcinv)
LANESCOPE_CALL(j0)     LANESCOPE_CALL(j1)     LANESCOPE_CALL(y0)     LANESCOPE_CALL(y1)
LANESCOPE_RENAMED(normcdf, ncdf)     LANESCOPE_RENAMED(normcdfinv, ncdfinv)
LANESCOPE_RENAMED(cyl_bessel_i0, i0) LANESCOPE_RENAMED(cyl_bessel_i1, i1)
LANESCOPE_CALL_OR_LOWER(exp) LANESCOPE_CALL_OR_LOWER(exp10)
LANESCOPE_CALL_OR_LOWER(log) LANESCOPE_CALL_OR_LOWER(log2) LANESCOPE_CALL_OR_LOWER(log10)
LANESCOPE_CALL_2(pow)   LANESCOPE_CALL_2(atan2)     LANESCOPE_CALL_2(hypot) LANESCOPE_CALL_2(rhypot)
LANESCOPE_CALL_2(fmod)  LANESCOPE_CALL_2(remainder) LANESCOPE_CALL_2(fdim)
LANESCOPE_CALL_2(nextafter)
LANESCOPE_BUILTIN(floor) LANESCOPE_BUILTIN(ceil) LANESCOPE_BUILTIN(trunc)
LANESCOPE_BUILTIN(rint)  LANESCOPE_BUILTIN(nearbyint)
LANESCOPE_BINARY(fmin, __builtin_fminf(x, y), __builtin_fmin(x, y))
LANESCOPE_BINARY(fmax, __builtin_fmaxf(x, y), __builtin_fmax(x, y))
LANESCOPE_BINARY(copysign, __builtin_copysignf(x, y), __builtin_copysign(x, y))
LANESCOPE_PURE int LANESCOPE_F32(ilogb)(float);
LANESCOPE_PURE int LANESCOPE_F64(ilogb)(double);
LANESCOPE_UNARY_TO(int, int, ilogb, LANESCOPE_F32(ilogb)(x), LANESCOPE_F64(ilogb)(x))

#ifdef __HIP__
LANESCOPE_BUILTIN(sqrt) LANESCOPE_BUILTIN(fabs) LANESCOPE_BUILTIN(round) LANESCOPE_BUILTIN(logb)
LANESCOPE_CALL(rsqrt)   LANESCOPE_CALL_OR_LOWER(exp2)
LANESCOPE_UNARY_TO(long, long, lrint, rint(x), rint(x))
LANESCOPE_UNARY_TO(long, long, lround, round(x), round(x))
#else
LANESCOPE_UNARY(sqrt, __nvvm_reflect("__CUDA_PREC_SQRT") ? LANESCOPE_NVVM(sqrt_rn, x)
                                                         : LANESCOPE_NVVM(sqrt_approx, x),
                __builtin_sqrt(x))
LANESCOPE_UNARY(rsqrt, LANESCOPE_NVVM(rsqrt_approx, x), __nvvm_rsqrt_approx_d(x))
#if __clang_major__ >= 21
// clang has no builtin for this one.
LANESCOPE_PURE double __lanescope_fabs(double) __asm__("llvm.nvvm.fabs.f64");
LANESCOPE_UNARY(fabs, LANESCOPE_NVVM(fabs, x), __lanescope_fabs(x))
#else
LANESCOPE_BUILTIN(fabs)
#endif
LANESCOPE_UNARY(round, trunc(LANESCOPE_NVVM(add_rz, x, copysign(0.5f, x))),
                trunc(__nvvm_add_rz_d(x, copysign(0.5, x))))
LANESCOPE_PURE double __nv_exp2(double);
LANESCOPE_UNARY(exp2, LANESCOPE_NVVM(ex2_approx, x), __nv_exp2(x))
LANESCOPE_CALL(logb)
LANESCOPE_UNARY_TO(long, long, lrint, __nvvm_f2ll_rn(x), __nvvm_d2ll_rn(x))
LANESCOPE_UNARY_TO(long, long, lround, __nvvm_f2ll_rz(round(x)), __nvvm_d2ll_rz(round(x)))
#endif
LANESCOPE_UNARY_TO(long long, long long, llrint, lrint(x), lrint(x))
LANESCOPE_UNARY_TO(long long, long long, llround, lround(x), lround(x))

// The rest are written once for both types. `f` is the suffix of C's name for float.
#define LANESCOPE_FLOATS(T, f, symbol, bits)                                                       \
  LANESCOPE_PURE T symbol(LANESCOPE_PICK(pown, powi))(T, int);                                     \
  LANESCOPE_PURE T symbol(LANESCOPE_PICK(len3, norm3d))(T, T, T);                                  \
  LANESCOPE_PURE T symbol(LANESCOPE_PICK(rlen3, rnorm3d))(T, T, T);                                \
  LANESCOPE_PURE T symbol(LANESCOPE_PICK(len4, norm4d))(T, T, T, T);                               \
  LANESCOPE_DEFAULT T powi##f(T x, int y) { return symbol(LANESCOPE_PICK(pown, powi))(x, y); }     \
  LANESCOPE_DEVICE T pow(T x, int y) { return powi##f(x, y); }                                     \
  LANESCOPE_DEVICE T norm3d##f(T x, T y, T z) {                                                    \
    return symbol(LANESCOPE_PICK(len3, norm3d))(x, y, z);                                          \
  }                                                                                                \
  LANESCOPE_DEVICE T rnorm3d##f(T x, T y, T z) {                                                   \
    return symbol(LANESCOPE_PICK(rlen3, rnorm3d))(x, y, z);                                        \
  }                                                                                                \
  LANESCOPE_DEVICE T norm4d##f(T x, T y, T z, T w) {                                               \
    return symbol(LANESCOPE_PICK(len4, norm4d))(x, y, z, w);                                       \
  }                                                                                                \
  LANESCOPE_DEVICE T fma(T x, T y, T z) { return __builtin_fma##f(x, y, z); }                      \
  LANESCOPE_DEVICE T abs(T x) { return fabs(x); }                                                  \
  LANESCOPE_DEVICE bool isnan(T x) { return __builtin_isnan(LANESCOPE_PICK(x, fabs(x))); }         \
  LANESCOPE_DEVICE bool isinf(T x) {                                                               \
    return LANESCOPE_PICK(__builtin_isinf(x), fabs(x) == __builtin_inf##f());                      \
  }                                                                                                \
  LANESCOPE_DEVICE bool isfinite(T x) {                                                            \
    return LANESCOPE_PICK(__builtin_isfinite(x), __builtin_islessgreater(fabs(x), __builtin_inf##f())); \
  }                                                                                                \
  LANESCOPE_DEVICE bool signbit(T x) { return LANESCOPE_PICK(__builtin_signbit(x), bits < 0); }    \
  LANESCOPE_WITH_POINTERS(T, f, symbol)                                                            \
  LANESCOPE_DEVICE T scalbn(T x, int power) { return ldexp(x, power); }

#ifdef __HIP__
// The library writes its second result through a private pointer.
#define LANESCOPE_PRIVATE(T) __attribute__((address_space(5))) T*
#define LANESCOPE_WITH_POINTERS(T, f, symbol)                                                      \
  extern "C" __device__ T symbol(sincos)(T, LANESCOPE_PRIVATE(T));                                 \
  extern "C" __device__ T symbol(sincospi)(T, LANESCOPE_PRIVATE(T));                               \
  extern "C" __device__ T symbol(modf)(T, LANESCOPE_PRIVATE(T));                                   \
  LANESCOPE_DEVICE void sincos(T x, T* sine, T* cosine) {                                          \
    T second;                                                                                      \
    *sine = symbol(sincos)(x, (LANESCOPE_PRIVATE(T))&second);                                      \
    *cosine = second;                                                                              \
  }                                                                                                \
  LANESCOPE_DEVICE void sincospi(T x, T* sine, T* cosine) {                                        \
    T second;                                                                                      \
    *sine = symbol(sincospi)(x, (LANESCOPE_PRIVATE(T))&second);                                    \
    *cosine = second;                                                                              \
  }                                                                                                \
  LANESCOPE_DEVICE T modf(T x, T* whole) {                                                         \
    T second, first = symbol(modf)(x, (LANESCOPE_PRIVATE(T))&second);                              \
    *whole = second;                                                                               \
    return first;                                                                                  \
  }                                                                                                \
  LANESCOPE_DEVICE T frexp(T x, int* power) { return __builtin_frexp##f(x, power); }               \
  LANESCOPE_DEVICE T ldexp(T x, int power) { return __builtin_ldexp##f(x, power); }
#else
#define LANESCOPE_WITH_POINTERS(T, f, symbol)                                                      \
  extern "C" __device__ void symbol(sincos)(T, T*, T*);                                            \
  extern "C" __device__ void symbol(sincospi)(T, T*, T*);                                          \
  extern "C" __device__ T symbol(modf)(T, T*);                                                     \
  extern "C" __device__ T symbol(frexp)(T, int*);                                                  \
  LANESCOPE_PURE T symbol(ldexp)(T, int);                                                          \
  LANESCOPE_DEVICE void sincos(T x, T* sine, T* cosine) { symbol(sincos)(x, sine, cosine); }       \
  LANESCOPE_DEVICE void sincospi(T x, T* sine, T* cosine) { symbol(sincospi)(x, sine, cosine); }   \
  LANESCOPE_DEVICE T modf(T x, T* whole) { return symbol(modf)(x, whole); }                        \
  LANESCOPE_DEVICE T frexp(T x, int* power) { return symbol(frexp)(x, power); }                    \
  LANESCOPE_DEVICE T ldexp(T x, int power) { return symbol(ldexp)(x, power); }
#endif
// These expand their argument before it is pasted.
#define LANESCOPE_SYMBOL_32(name) LANESCOPE_F32(name)
#define LANESCOPE_SYMBOL_64(name) LANESCOPE_F64(name)
LANESCOPE_FLOATS(float, f, LANESCOPE_SYMBOL_32, __builtin_bit_cast(int, x))
LANESCOPE_FLOATS(double, , LANESCOPE_SYMBOL_64, __nvvm_d2i_hi(x))

LANESCOPE_DEVICE float fmaf(float x, float y, float z) { return fma(x, y, z); }
LANESCOPE_DEVICE float ldexpf(float x, int power) { return ldexp(x, power); }
LANESCOPE_DEVICE float scalbnf(float x, int power) { return ldexp(x, power); }
LANESCOPE_DEVICE float frexpf(float x, int* power) { return frexp(x, power); }
LANESCOPE_DEVICE float modff(float x, float* whole) { return modf(x, whole); }
LANESCOPE_DEVICE void sincosf(float x, float* sine, float* cosine) { sincos(x, sine, cosine); }
LANESCOPE_DEVICE void sincospif(float x, float* sine, float* cosine) { sincospi(x, sine, cosine); }
LANESCOPE_DEVICE float fdividef(float x, float y) { return x / y; }
LANESCOPE_DEVICE float nanf(const char*) { return __builtin_nanf(""); }
LANESCOPE_DEVICE double nan(const char*) { return __builtin_nan(""); }

// On NVPTX the least integer is its own magnitude, and on AMDGPU it is undefined.
#define LANESCOPE_MAGNITUDE(T, name, builtin)                                                      \
  LANESCOPE_DEVICE T name(T x) { return LANESCOPE_PICK(builtin, __builtin_elementwise_abs)(x); }
LANESCOPE_MAGNITUDE(int, abs, __builtin_abs)
LANESCOPE_MAGNITUDE(long, abs, __builtin_labs)
LANESCOPE_MAGNITUDE(long, labs, __builtin_labs)
LANESCOPE_MAGNITUDE(long long, abs, __builtin_llabs)
LANESCOPE_MAGNITUDE(long long, llabs, __builtin_llabs)

template <typename _A, typename _B, typename _C>
LANESCOPE_DEVICE typename __lanescope::only_if<
    __is_arithmetic(_A) && __is_arithmetic(_B) && __is_arithmetic(_C), double>::type
fma(_A x, _B y, _C z) {
  return fma(double(x), double(y), double(z));
}

namespace std {
using ::abs;   using ::labs;   using ::llabs;    using ::fma;     using ::fmaf;  using ::pow;
using ::isnan; using ::isinf;  using ::isfinite; using ::signbit; using ::nan;   using ::nanf;
using ::ldexp; using ::ldexpf; using ::scalbn;   using ::scalbnf; using ::frexp; using ::frexpf;
using ::modf;  using ::modff;
} // namespace std

// min and max are the host's too. Mixed signs compare as unsigned, and a NaN loses.
#define LANESCOPE_EXTREMES(R, A, B)                                                                \
  LANESCOPE_COMMON R min(A x, B y) { return __builtin_elementwise_min((R)x, (R)y); }               \
  LANESCOPE_COMMON R max(A x, B y) { return __builtin_elementwise_max((R)x, (R)y); }
#define LANESCOPE_INTEGER_EXTREMES(T)                                                              \
  LANESCOPE_EXTREMES(T, T, T)                                                                      \
  LANESCOPE_EXTREMES(unsigned T, unsigned T, unsigned T)                                           \
  LANESCOPE_EXTREMES(unsigned T, T, unsigned T)                                                    \
  LANESCOPE_EXTREMES(unsigned T, unsigned T, T)
#define LANESCOPE_FLOAT_EXTREMES(R, f, A, B)                                                       \
  LANESCOPE_COMMON R min(A x, B y) { return __builtin_fmin##f(x, y); }                             \
  LANESCOPE_COMMON R max(A x, B y) { return __builtin_fmax##f(x, y); }
#define LANESCOPE_NAMED_EXTREMES(prefix, T)                                                        \
  LANESCOPE_COMMON T prefix##min(T x, T y) { return min(x, y); }                                   \
  LANESCOPE_COMMON T prefix##max(T x, T y) { return max(x, y); }
LANESCOPE_INTEGER_EXTREMES(int)
LANESCOPE_INTEGER_EXTREMES(long)
LANESCOPE_INTEGER_EXTREMES(long long)
LANESCOPE_FLOAT_EXTREMES(float, f, float, float)
LANESCOPE_FLOAT_EXTREMES(double, , double, double)
LANESCOPE_FLOAT_EXTREMES(double, , float, double)
LANESCOPE_FLOAT_EXTREMES(double, , double, float)
LANESCOPE_NAMED_EXTREMES(u, unsigned)
LANESCOPE_NAMED_EXTREMES(ll, long long)
LANESCOPE_NAMED_EXTREMES(ull, unsigned long long)
// clang-format on
