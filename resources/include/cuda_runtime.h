// CUDA, for a machine without its SDK or for AMDGPU. Lanescope includes it unasked, as nvcc does.
#pragma once
#pragma clang system_header

#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#define CUDA_VERSION 13000
#define CUDART_VERSION 13000
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__

#include "lanescope/gpu.h"

#define __API(name) cuda##name
#define __MAKER(forCuda, forHip) forCuda
#include "lanescope/host/api.h"

#define CUDART_CB
// A literal, since programs also pass it for a stream.
#define cudaStreamDefault 0
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

// Gone from CUDA 13, but not from courses.
static inline cudaError_t cudaThreadSynchronize() {
  return cudaDeviceSynchronize();
}
static inline cudaError_t cudaThreadExit() {
  return cudaDeviceReset();
}

#include "lanescope/nested_launches.h"

// For AMDGPU, the host code that clang writes launches through HIP.
#if defined(__HIP__) && !defined(__HIP_DEVICE_COMPILE__)
#include "hip/hip_runtime.h"
#endif
