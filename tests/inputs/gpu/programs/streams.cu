// Copies that overlap with kernels, timed by events and replayed as a graph.
// KERNELS: wave
#include <cuda_profiler_api.h>
#include <stdio.h>

inline void check(cudaError_t status) {
  if (status != cudaSuccess) fprintf(stderr, "%s\n", cudaGetErrorString(status));
}

__global__ void wave(float* data, int offset) {
  const int i = offset + threadIdx.x + blockIdx.x * blockDim.x;
  float s, c;
  sincosf(i * (float)M_PI, &s, &c);
  data[i] += sqrtf(s * s + c * c) + powf(s, 2) + exp(1.0 * c);
}

int main() {
  const int part = 1024, parts = 4;
  float *host, *device, ms;
  check(cudaHostAlloc(&host, parts * part * sizeof(float), cudaHostAllocPortable));
  check(cudaMalloc(&device, parts * part * sizeof(float)));
  memset(host, 0, parts * part * sizeof(float));
  int blocks, threads;
  check(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, wave));
  cudaStream_t stream;
  cudaEvent_t start, stop;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  check(cudaEventCreate(&start));
  check(cudaEventCreateWithFlags(&stop, cudaEventBlockingSync));
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < parts; ++i) {
    cudaMemcpyAsync(device + i * part, host + i * part, part * 4, cudaMemcpyHostToDevice, stream);
    wave<<<part / 256, 256, 0, stream>>>(device, i * part);
  }
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&replay, graph, NULL, NULL, 0));
  cudaEventRecord(start, 0);
  check(cudaGraphLaunch(replay, stream));
  cudaEventRecord(stop, 0);
  check(cudaEventElapsedTime(&ms, start, stop));
  cudaProfilerStop();
}
