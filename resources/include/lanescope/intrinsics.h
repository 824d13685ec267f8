// The intrinsics on floats: fast approximations, arithmetic and conversions with a rounding mode,
// and reading a value as another type. A suffix names the mode: _rn to nearest, _rz towards zero,
// _ru up and _rd down.
#pragma once

// clang-format off
#define LANESCOPE_REINTERPRET(name, To, From)                                                      \
  LANESCOPE_DEVICE To name(From x) { return __builtin_bit_cast(To, x); }
LANESCOPE_REINTERPRET(__float_as_int, int, float)
LANESCOPE_REINTERPRET(__float_as_uint, unsigned, float)
LANESCOPE_REINTERPRET(__int_as_float, float, int)
LANESCOPE_REINTERPRET(__uint_as_float, float, unsigned)
LANESCOPE_REINTERPRET(__double_as_longlong, long long, double)
LANESCOPE_REINTERPRET(__longlong_as_double, double, long long)
LANESCOPE_DEVICE double __int2double_rn(int x) { return x; }
LANESCOPE_DEVICE double __uint2double_rn(unsigned x) { return x; }

#define LANESCOPE_FAST(name, amdgpu, nvptx)                                                        \
  LANESCOPE_DEVICE float name(float x) { LANESCOPE_UNFUSED return LANESCOPE_PICK(amdgpu, nvptx); }
#ifdef __HIP__
LANESCOPE_PURE float __ocml_native_sin_f32(float), __ocml_native_cos_f32(float),
    __ocml_native_sqrt_f32(float);
#else
LANESCOPE_PURE float __nv_frsqrt_rn(float);
#endif
LANESCOPE_DEVICE float __fdividef(float x, float y) { return LANESCOPE_PICK(x / y, LANESCOPE_NVVM(div_approx, x, y)); }
LANESCOPE_FAST(__expf, __builtin_amdgcn_exp2f(0x1.715476p0f * x), exp2f(x * 0x1.715476p0f))
LANESCOPE_FAST(__exp10f, __builtin_amdgcn_exp2f(0x1.a934f0p1f * x), exp2f(x * 0x1.a934f0p1f))
LANESCOPE_FAST(__log2f, __builtin_amdgcn_logf(x), LANESCOPE_NVVM(lg2_approx, x))
LANESCOPE_FAST(__logf, logf(x), __log2f(x) * 0x1.62e430p-1f)
LANESCOPE_FAST(__log10f, log10f(x), __log2f(x) * 0x1.344136p-2f)
LANESCOPE_FAST(__sinf, __ocml_native_sin_f32(x), LANESCOPE_NVVM(sin_approx, x))
LANESCOPE_FAST(__cosf, __ocml_native_cos_f32(x), LANESCOPE_NVVM(cos_approx, x))
LANESCOPE_FAST(__tanf, __sinf(x) * __builtin_amdgcn_rcpf(__cosf(x)), __fdividef(__sinf(x), __cosf(x)))
LANESCOPE_FAST(__saturatef, x < 0 ? 0 : x > 1 ? 1 : x, LANESCOPE_NVVM(saturate, x))
LANESCOPE_FAST(__frsqrt_rn, __builtin_amdgcn_rsqf(x), __nv_frsqrt_rn(x))
LANESCOPE_DEVICE float __powf(float x, float y) { LANESCOPE_UNFUSED return LANESCOPE_PICK(powf(x, y), exp2f(y * __log2f(x))); }
LANESCOPE_DEVICE void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}

#define LANESCOPE_ARITHMETIC(T, letter, fused, mode, add, sub, mul, div, rcp, sqrt, fma)           \
  LANESCOPE_DEVICE T __##letter##add_##mode(T x, T y) { return add; }                              \
  LANESCOPE_DEVICE T __##letter##sub_##mode(T x, T y) { return sub; }                              \
  LANESCOPE_DEVICE T __##letter##mul_##mode(T x, T y) { return mul; }                              \
  LANESCOPE_DEVICE T __##letter##div_##mode(T x, T y) { return div; }                              \
  LANESCOPE_DEVICE T __##letter##rcp_##mode(T x) { return rcp; }                                   \
  LANESCOPE_DEVICE T __##letter##sqrt_##mode(T x) { return sqrt; }                                 \
  LANESCOPE_DEVICE T __##fused##_##mode(T x, T y, T z) { return fma; }
#define LANESCOPE_CONVERT(name, To, From, value) LANESCOPE_DEVICE To name(From x) { return value; }
/// Each conversion to an integer: its name, its types, and NVVM's name.
#define LANESCOPE_TO_INTEGERS(each, ...)                                                           \
  each(float2int, int, float, f2i, __VA_ARGS__)                                                    \
  each(float2uint, unsigned, float, f2ui, __VA_ARGS__)                                             \
  each(float2ll, long long, float, f2ll, __VA_ARGS__)                                              \
  each(float2ull, unsigned long long, float, f2ull, __VA_ARGS__)                                   \
  each(double2int, int, double, d2i, __VA_ARGS__)                                                  \
  each(double2uint, unsigned, double, d2ui, __VA_ARGS__)                                           \
  each(double2ll, long long, double, d2ll, __VA_ARGS__)                                            \
  each(double2ull, unsigned long long, double, d2ull, __VA_ARGS__)
/// Each from an integer, with OCML's name too.
#define LANESCOPE_FROM_INTEGERS(each, ...)                                                         \
  each(int2float, float, int, i2f, f32_s32, __VA_ARGS__)                                           \
  each(uint2float, float, unsigned, ui2f, f32_u32, __VA_ARGS__)                                    \
  each(ll2float, float, long long, ll2f, f32_s64, __VA_ARGS__)                                     \
  each(ull2float, float, unsigned long long, ull2f, f32_u64, __VA_ARGS__)                          \
  each(ll2double, double, long long, ll2d, f64_s64, __VA_ARGS__)                                   \
  each(ull2double, double, unsigned long long, ull2d, f64_u64, __VA_ARGS__)
#define LANESCOPE_NEAREST(name, To, From, ...) LANESCOPE_CONVERT(__##name##_rn, To, From, x)
LANESCOPE_FROM_INTEGERS(LANESCOPE_NEAREST)

#ifdef __HIP__

LANESCOPE_ARITHMETIC(float, f, fmaf, rn, x + y, x - y, x * y, x / y, 1 / x, __ocml_native_sqrt_f32(x), fma(x, y, z))
LANESCOPE_ARITHMETIC(double, d, fma, rn, x + y, x - y, x * y, x / y, 1 / x, sqrt(x), fma(x, y, z))
LANESCOPE_NEAREST(double2float, float, double)
#define LANESCOPE_DIRECTED(T, letter, fused, mode, ocml)                                           \
  LANESCOPE_PURE T __ocml_add_##ocml(T, T), __ocml_sub_##ocml(T, T), __ocml_mul_##ocml(T, T),      \
      __ocml_div_##ocml(T, T), __ocml_sqrt_##ocml(T), __ocml_fma_##ocml(T, T, T);                  \
  LANESCOPE_ARITHMETIC(T, letter, fused, mode, __ocml_add_##ocml(x, y), __ocml_sub_##ocml(x, y),   \
                       __ocml_mul_##ocml(x, y), __ocml_div_##ocml(x, y), __ocml_div_##ocml(1, x),  \
                       __ocml_sqrt_##ocml(x), __ocml_fma_##ocml(x, y, z))
#define LANESCOPE_TO_INTEGER(name, To, From, nvvm, mode, rounded) LANESCOPE_CONVERT(__##name##_##mode, To, From, rounded(x))
#define LANESCOPE_TO_FLOAT(name, To, From, nvvm, types, mode, ocml)                                \
  LANESCOPE_PURE To __ocml_cvt##ocml##_##types(From);                                              \
  LANESCOPE_CONVERT(__##name##_##mode, To, From, __ocml_cvt##ocml##_##types(x))
#define LANESCOPE_MODE(mode, ocml, rounded)                                                        \
  LANESCOPE_DIRECTED(float, f, fmaf, mode, ocml##_f32)                                             \
  LANESCOPE_DIRECTED(double, d, fma, mode, ocml##_f64)                                             \
  LANESCOPE_TO_INTEGERS(LANESCOPE_TO_INTEGER, mode, rounded)                                       \
  LANESCOPE_FROM_INTEGERS(LANESCOPE_TO_FLOAT, mode, ocml)                                          \
  LANESCOPE_TO_FLOAT(double2float, float, double, , f32_f64, mode, ocml)
LANESCOPE_TO_INTEGERS(LANESCOPE_TO_INTEGER, rn, rint)
LANESCOPE_MODE(rz, rtz, )
LANESCOPE_MODE(ru, rtp, ceil)
LANESCOPE_MODE(rd, rtn, floor)
LANESCOPE_DEVICE int __double2loint(double x) { return __double_as_longlong(x); }
LANESCOPE_DEVICE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
LANESCOPE_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long long)high << 32 | unsigned(low));
}

#else

// NVVM has no subtraction with a mode.
#define LANESCOPE_SUBTRACT(T, form, kind)                                                          \
  ({ T result; asm("sub." form " %0, %1, %2;" : "=" kind(result) : kind(x), kind(y)); result; })
#define LANESCOPE_BY_NVVM(name, To, From, nvvm, mode, ptx) LANESCOPE_CONVERT(__##name##_##mode, To, From, __nvvm_##nvvm##_##ptx(x))
#define LANESCOPE_TO_FLOAT(name, To, From, nvvm, types, mode, ptx) LANESCOPE_BY_NVVM(name, To, From, nvvm, mode, ptx)
#define LANESCOPE_MODE(mode, ptx)                                                                  \
  LANESCOPE_ARITHMETIC(float, f, fmaf, mode, LANESCOPE_NVVM(add_##ptx, x, y),                      \
                       LANESCOPE_SUBTRACT(float, #ptx ".f32", "f"), LANESCOPE_NVVM(mul_##ptx, x, y), \
                       LANESCOPE_NVVM(div_##ptx, x, y), LANESCOPE_NVVM(rcp_##ptx, x),              \
                       LANESCOPE_NVVM(sqrt_##ptx, x), LANESCOPE_NVVM(fma_##ptx, x, y, z))          \
  LANESCOPE_ARITHMETIC(double, d, fma, mode, __nvvm_add_##ptx##_d(x, y),                           \
                       LANESCOPE_SUBTRACT(double, #ptx ".f64", "d"), __nvvm_mul_##ptx##_d(x, y),   \
                       __nvvm_div_##ptx##_d(x, y), __nvvm_rcp_##ptx##_d(x),                        \
                       __nvvm_sqrt_##ptx##_d(x), __nvvm_fma_##ptx##_d(x, y, z))                    \
  LANESCOPE_TO_INTEGERS(LANESCOPE_BY_NVVM, mode, ptx)                                              \
  LANESCOPE_BY_NVVM(double2float, float, double, d2f, mode, ptx)
LANESCOPE_MODE(rn, rn)
LANESCOPE_MODE(rz, rz) LANESCOPE_FROM_INTEGERS(LANESCOPE_TO_FLOAT, rz, rz)
LANESCOPE_MODE(ru, rp) LANESCOPE_FROM_INTEGERS(LANESCOPE_TO_FLOAT, ru, rp)
LANESCOPE_MODE(rd, rm) LANESCOPE_FROM_INTEGERS(LANESCOPE_TO_FLOAT, rd, rm)
LANESCOPE_DEVICE int __double2loint(double x) { return __nvvm_d2i_lo(x); }
LANESCOPE_DEVICE int __double2hiint(double x) { return __nvvm_d2i_hi(x); }
LANESCOPE_DEVICE double __hiloint2double(int high, int low) { return __nvvm_lohi_i2d(low, high); }

#endif
// clang-format on
