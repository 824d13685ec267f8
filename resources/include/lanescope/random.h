// The device's random numbers, under either maker's prefix. The generators are only declared, so
// each draw stays a call. A state has the size that cuRAND gives it.
#pragma once

#include "gpu.h"

// clang-format off
#define LANESCOPE_GENERATOR(prefix, Name, bytes, alignment)                                        \
  typedef struct alignas(alignment) prefix##State##Name { unsigned __words[bytes / 4]; } prefix##State##Name##_t; \
  __device__ void prefix##_init(unsigned long long seed, unsigned long long sequence,              \
                                unsigned long long offset, prefix##State##Name*);                  \
  __device__ unsigned prefix(prefix##State##Name*);                                                \
  __device__ unsigned prefix##_poisson(prefix##State##Name*, double mean);                         \
  __device__ float prefix##_uniform(prefix##State##Name*), prefix##_normal(prefix##State##Name*),  \
      prefix##_log_normal(prefix##State##Name*, float mean, float deviation);                      \
  __device__ double prefix##_uniform_double(prefix##State##Name*), prefix##_normal_double(prefix##State##Name*), \
      prefix##_log_normal_double(prefix##State##Name*, double mean, double deviation);             \
  __device__ float2 prefix##_normal2(prefix##State##Name*);                                        \
  __device__ double2 prefix##_normal2_double(prefix##State##Name*);
#define LANESCOPE_RANDOM(prefix)                                                                   \
  LANESCOPE_GENERATOR(prefix, XORWOW, 48, 8)                                                       \
  LANESCOPE_GENERATOR(prefix, MRG32k3a, 48, 8)                                                     \
  LANESCOPE_GENERATOR(prefix, Philox4_32_10, 64, 16)                                               \
  typedef prefix##StateXORWOW prefix##State, prefix##State_t;                                      \
  __device__ uint4 prefix##4(prefix##StatePhilox4_32_10*);                                         \
  __device__ float4 prefix##_uniform4(prefix##StatePhilox4_32_10*), prefix##_normal4(prefix##StatePhilox4_32_10*);
// clang-format on
