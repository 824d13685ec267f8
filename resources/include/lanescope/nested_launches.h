// The part of CUDA's runtime that a kernel may call, to launch kernels of its own.
#pragma once

#ifndef __HIP__
#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)

extern "C" {
__device__ void* cudaGetParameterBuffer(size_t alignment, size_t bytes);
__device__ cudaError_t cudaLaunchDevice(void*, void*, dim3, dim3, unsigned, cudaStream_t);
__device__ cudaError_t cudaGetLastError();
__device__ cudaError_t cudaPeekAtLastError();
__device__ const char* cudaGetErrorString(cudaError_t);
__device__ cudaError_t cudaDeviceSynchronize();
__device__ cudaError_t cudaMalloc(void**, size_t);
__device__ cudaError_t cudaFree(void*);
__device__ cudaError_t cudaMemcpyAsync(void*, const void*, size_t, cudaMemcpyKind,
                                       cudaStream_t = 0);
__device__ cudaError_t cudaMemsetAsync(void*, int, size_t, cudaStream_t = 0);
__device__ cudaError_t cudaStreamCreateWithFlags(cudaStream_t*, unsigned);
__device__ cudaError_t cudaStreamDestroy(cudaStream_t);
__device__ cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0);
__device__ cudaError_t cudaEventCreateWithFlags(cudaEvent_t*, unsigned);
__device__ cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0);
__device__ cudaError_t cudaEventDestroy(cudaEvent_t);
}
#endif
