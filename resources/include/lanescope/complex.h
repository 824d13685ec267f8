// Complex numbers as a float2 or a double2, under either maker's prefix.
#pragma once

#include "gpu.h"

// clang-format off
#define LANESCOPE_COMPLEX_OF(prefix, Name, T, f)                                                   \
  typedef T##2 prefix##Name;                                                                       \
  LANESCOPE_COMMON T##2 make_##prefix##Name(T real, T imaginary) { return make_##T##2(real, imaginary); } \
  LANESCOPE_COMMON T prefix##Creal##f(T##2 z) { return z.x; }                                      \
  LANESCOPE_COMMON T prefix##Cimag##f(T##2 z) { return z.y; }                                      \
  LANESCOPE_COMMON T prefix##Cabs##f(T##2 z) { return hypot##f(z.x, z.y); }                        \
  LANESCOPE_COMMON T##2 prefix##Conj##f(T##2 z) { return {z.x, -z.y}; }                            \
  LANESCOPE_COMMON T##2 prefix##Cadd##f(T##2 a, T##2 b) { return {a.x + b.x, a.y + b.y}; }         \
  LANESCOPE_COMMON T##2 prefix##Csub##f(T##2 a, T##2 b) { return {a.x - b.x, a.y - b.y}; }         \
  LANESCOPE_COMMON T##2 prefix##Cmul##f(T##2 a, T##2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
  LANESCOPE_COMMON T##2 prefix##Cfma##f(T##2 a, T##2 b, T##2 c) { return prefix##Cadd##f(prefix##Cmul##f(a, b), c); } \
  /* Scaled first, so that the divisor's square does not overflow. */                              \
  LANESCOPE_COMMON T##2 prefix##Cdiv##f(T##2 a, T##2 b) {                                          \
    const T scale = fabs##f(b.x) + fabs##f(b.y), c = b.x / scale, d = b.y / scale, norm = c * b.x + d * b.y; \
    return {(a.x * c + a.y * d) / norm, (a.y * c - a.x * d) / norm};                               \
  }
#define LANESCOPE_COMPLEX(prefix)                                                                  \
  LANESCOPE_COMPLEX_OF(prefix, FloatComplex, float, f)                                             \
  LANESCOPE_COMPLEX_OF(prefix, DoubleComplex, double, )                                            \
  typedef float2 prefix##Complex;                                                                  \
  LANESCOPE_COMMON float2 make_##prefix##Complex(float real, float imaginary) { return {real, imaginary}; } \
  LANESCOPE_COMMON double2 prefix##ComplexFloatToDouble(float2 z) { return make_double2(z.x, z.y); } \
  LANESCOPE_COMMON float2 prefix##ComplexDoubleToFloat(double2 z) { return make_float2(z.x, z.y); }
// clang-format on
