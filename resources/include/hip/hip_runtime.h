// HIP, for a machine without ROCm or for NVPTX. Lanescope includes it unasked.
#pragma once
#pragma clang system_header

#define HIP_VERSION_MAJOR 7
#define HIP_VERSION_MINOR 0
#define HIP_VERSION_PATCH 0
#define HIP_VERSION 70000000
#ifndef __HIPCC__
#define __HIPCC__ 1
#endif
#ifdef __HIP__
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif
#define __HIP_PLATFORM_HCC__ 1
// A file that began as CUDA keeps CUDA's vector types.
#ifndef __CUDA_RUNTIME_H__
#define LANESCOPE_HIP_FILE
#endif
#include "../lanescope/gpu.h"
#else
// There, HIP is a layer over CUDA, and programs may use both.
#define __HIP_PLATFORM_NVIDIA__ 1
#define __HIP_PLATFORM_NVCC__ 1
#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif
#include "../cuda_runtime.h"
#endif

#define __API(name) hip##name
#define __MAKER(forCuda, forHip) forHip
#include "../lanescope/host/api.h"

// A literal, since programs also pass it for a stream.
#define hipStreamDefault 0
#define hipStreamPerThread ((hipStream_t)2)
typedef int hipDevice_t;

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(name) name
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
// clang-format off
#define hipLaunchKernelGGL(kernel, ...) LANESCOPE_LAUNCH((kernel), __VA_ARGS__)
#define LANESCOPE_LAUNCH(kernel, grid, block, shared, stream, ...)                                 \
  do { kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__); } while (0)
// clang-format on

#define hipThreadIdx_x (threadIdx.x)
#define hipThreadIdx_y (threadIdx.y)
#define hipThreadIdx_z (threadIdx.z)
#define hipBlockIdx_x (blockIdx.x)
#define hipBlockIdx_y (blockIdx.y)
#define hipBlockIdx_z (blockIdx.z)
#define hipBlockDim_x (blockDim.x)
#define hipBlockDim_y (blockDim.y)
#define hipBlockDim_z (blockDim.z)
#define hipGridDim_x (gridDim.x)
#define hipGridDim_y (gridDim.y)
#define hipGridDim_z (gridDim.z)

#ifdef __HIP_DEVICE_COMPILE__
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ 1
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ 1
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ 1
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ 1
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ 1
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ 1
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ 1
#define __HIP_ARCH_HAS_DOUBLES__ 1
#define __HIP_ARCH_HAS_WARP_VOTE__ 1
#define __HIP_ARCH_HAS_WARP_BALLOT__ 1
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ 1
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ 1
#define __HIP_ARCH_HAS_3DGRID__ 1
#endif
