// The C and C++ library that nvcc and hipcc bring in unasked, and the part of it that the device
// has.
#pragma once

extern "C" __device__ int printf(const char*, ...);

#ifdef __HIP__
extern "C" __device__ unsigned long long __ockl_dm_alloc(unsigned long long);
extern "C" __device__ void __ockl_dm_dealloc(unsigned long long);
extern "C" __device__ unsigned long long __ockl_fprintf_stderr_begin();
extern "C" __device__ unsigned long long
__ockl_fprintf_append_string_n(unsigned long long, const char*, unsigned long long, unsigned);
extern "C" __device__ unsigned long long
__ockl_fprintf_append_args(unsigned long long, unsigned, unsigned long long, unsigned long long,
                           unsigned long long, unsigned long long, unsigned long long,
                           unsigned long long, unsigned long long, unsigned);
LANESCOPE_DEVICE void* malloc(size_t bytes) {
  return (void*)__ockl_dm_alloc(bytes);
}
LANESCOPE_DEVICE void free(void* memory) {
  __ockl_dm_dealloc((unsigned long long)memory);
}
LANESCOPE_DEVICE void abort() {
  __builtin_trap();
}
#else
extern "C" __device__ void* malloc(size_t) __attribute__((malloc, nothrow));
extern "C" __device__ void free(void*) __attribute__((nothrow));
extern "C" __device__ void __assertfail(const char*, const char*, unsigned, const char*, size_t);
#endif

/// What the C library's assert calls.
LANESCOPE_DEVICE void __assert_fail(const char* claim, const char* file, unsigned line,
                                    const char* function) {
#ifdef __HIP__
  const auto add = [](unsigned long long message, const char* text, bool isLast) LANESCOPE_METHOD {
    unsigned long long bytes = 1;
    while (text[bytes - 1] != 0)
      ++bytes;
    return __ockl_fprintf_append_string_n(message, text, bytes, isLast);
  };
  unsigned long long message =
      add(__ockl_fprintf_stderr_begin(), "%s:%u: %s: Device-side assertion `%s' failed.\n", false);
  message = __ockl_fprintf_append_args(add(message, file, false), 1, line, 0, 0, 0, 0, 0, 0, false);
  add(add(message, function, false), claim, true);
  __builtin_trap();
#else
  __assertfail(claim, file, line, function, 1);
#endif
}

LANESCOPE_DEVICE void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
LANESCOPE_DEVICE void* memset(void* to, int value, size_t bytes) {
  return __builtin_memset(to, value, bytes);
}
LANESCOPE_DEVICE long long clock64() {
  return LANESCOPE_PICK(__builtin_readcyclecounter, __nvvm_read_ptx_sreg_clock64)();
}
LANESCOPE_DEVICE long clock() {
  return LANESCOPE_PICK(clock64, __nvvm_read_ptx_sreg_clock)();
}
LANESCOPE_DEVICE void __trap() {
#ifdef __HIP__
  __builtin_trap();
#else
  asm volatile("trap;");
#endif
}
#ifdef __HIP__
LANESCOPE_DEVICE long long wall_clock64() {
  return __builtin_readsteadycounter();
}
#else
LANESCOPE_DEVICE void __brkpt() {
  asm volatile("brkpt;");
}
LANESCOPE_DEVICE void __nanosleep(unsigned nanoseconds) {
  asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
}
#endif

#include <assert.h>
#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <limits>
#include <new>
#include <type_traits>
#include <utility>
#ifdef LANESCOPE_HIP_FILE
#include <algorithm>
#include <cstdint>
#include <cstring>
#endif

// The host has these from the vendor's runtime.
static inline float rsqrtf(float x) {
  return 1 / sqrtf(x);
}
static inline double rsqrt(double x) {
  return 1 / sqrt(x);
}
