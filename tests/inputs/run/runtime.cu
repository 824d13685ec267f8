// The host's API, with the errors that the vendors document. It prints only what is wrong.
#include <cstdio>
#include <cstring>
#include <thread>
#include <vector>

#define EXPECT(claim) ((claim) ? void() : (void)printf("line %d: %s\n", __LINE__, #claim))
#define OK(call) EXPECT((call) == cudaSuccess)

__device__ int counter = 7;
__constant__ float factors[3] = {1, 2, 3};
__managed__ int tally = 40;

__global__ void scale(float* x, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    x[i] *= factors[i % 3];
  atomicAdd(&counter, 1);
}
__global__ void __launch_bounds__(64) bounded() { atomicAdd(&tally, 1); }
__global__ void reverse(int* x) {
  extern __shared__ int held[];
  held[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = held[blockDim.x - 1 - threadIdx.x];
}
__global__ void await(volatile int* flag, int* seen) {
  while (*flag == 0) {}
  *seen = *flag;
}
__global__ void raise(volatile int* flag) { *flag = 9; }
__global__ void chain(int* sum) {
  struct Link { int value; Link* next; }* first = nullptr;
  for (int i = 0; i <= threadIdx.x; ++i) first = new Link{i, first};
  while (Link* link = first) {
    atomicAdd(sum, link->value);
    first = link->next;
    delete link;
  }
}

void memory() {
  float host[6] = {1, 1, 1, 1, 1, 1}, other[3] = {5, 6, 7}, *x;
  OK(cudaMalloc(&x, sizeof host));
  OK(cudaMemcpy(x, host, sizeof host, cudaMemcpyHostToDevice));
  OK(cudaMemcpyToSymbol(factors, other, 2 * sizeof(float), sizeof(float)));
  scale<<<2, 2>>>(x, 6);
  OK(cudaMemcpy(host, x, sizeof host, cudaMemcpyDefault));
  EXPECT(host[3] == 1 && host[4] == 5 && host[5] == 6);
  int count = 0;
  OK(cudaMemcpyFromSymbol(&count, counter, sizeof count));
  EXPECT(count == 11);
  EXPECT(cudaMemcpyToSymbol(factors, host, sizeof host) == cudaErrorInvalidValue);
  EXPECT(cudaMemcpy(x + 1, host, sizeof host, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);
  EXPECT(cudaFree(x + 1) == cudaErrorInvalidValue);
  OK(cudaFree(x));
  EXPECT(cudaFree(x) == cudaErrorInvalidValue);
  EXPECT(cudaMalloc(&x, size_t{1} << 46) == cudaErrorMemoryAllocation);
  EXPECT(cudaGetLastError() == cudaErrorMemoryAllocation && cudaGetLastError() == cudaSuccess);

  char rows[2][3] = {{1, 2, 3}, {4, 5, 6}}, back[2][3] = {}, *pitched;
  size_t pitch;
  OK(cudaMallocPitch(&pitched, &pitch, 3, 2));
  OK(cudaMemcpy2D(pitched, pitch, rows, 3, 3, 2, cudaMemcpyHostToDevice));
  OK(cudaMemset2D(pitched + 1, pitch, 9, 1, 2));
  OK(cudaMemcpy2D(back, 3, pitched, pitch, 3, 2, cudaMemcpyDeviceToHost));
  EXPECT(std::memcmp(back, "\1\11\3\4\11\6", 6) == 0);

  std::vector<int> lent{1, 2, 3, 4};
  int* mapped;
  OK(cudaHostRegister(lent.data(), 16, cudaHostRegisterMapped));
  OK(cudaHostGetDevicePointer(&mapped, lent.data(), 0));
  reverse<<<1, 4, 16>>>(mapped);
  OK(cudaHostUnregister(lent.data()));
  EXPECT((lent == std::vector<int>{4, 3, 2, 1}));
}

void launches() {
  ++tally;
  bounded<<<1, 3>>>();
  OK(cudaDeviceSynchronize());
  EXPECT(tally == 44);
  bounded<<<1, 128>>>();
  EXPECT(cudaGetLastError() != cudaSuccess);
  bounded<<<0, 1>>>();
  EXPECT(cudaPeekAtLastError() == cudaErrorInvalidConfiguration);
  EXPECT(std::strcmp(cudaGetErrorString(cudaGetLastError()), "invalid configuration argument") == 0);
  reverse<<<1, 1, 1 << 20>>>(nullptr);
  EXPECT(cudaGetLastError() == cudaErrorInvalidValue && tally == 44);
  cudaDeviceProp device;
  OK(cudaGetDeviceProperties(&device, 0));
  EXPECT(device.maxThreadsPerBlock == 1024 && device.sharedMemPerBlock >= 48 << 10);
  EXPECT(cudaSetDevice(1) == cudaErrorInvalidDevice && cudaGetLastError() != cudaSuccess);
}

void streams() {
  int* cells;
  cudaStream_t first, second;
  cudaEvent_t done;
  OK(cudaMallocManaged(&cells, 3 * sizeof(int)));
  OK(cudaStreamCreate(&first));
  OK(cudaStreamCreate(&second));
  OK(cudaEventCreate(&done));
  cells[0] = cells[1] = cells[2] = 0;
  await<<<1, 1, 0, first>>>(cells, cells + 1);
  OK(cudaEventRecord(done, first));
  EXPECT(cudaEventQuery(done) == cudaErrorNotReady);
  raise<<<1, 1, 0, second>>>(cells);
  OK(cudaEventSynchronize(done));
  EXPECT(cells[1] == 9);

  cudaGraph_t graph;
  cudaGraphExec_t ready;
  OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  chain<<<1, 4, 0, first>>>(cells + 2);
  OK(cudaStreamEndCapture(first, &graph));
  EXPECT(cells[2] == 0);
  OK(cudaGraphInstantiateWithFlags(&ready, graph, 0));
  OK(cudaGraphLaunch(ready, second));
  std::thread([&] { OK(cudaGraphLaunch(ready, first)); }).join();
  OK(cudaDeviceSynchronize());
  EXPECT(cells[2] == 20);
  OK(cudaStreamDestroy(first));
  EXPECT(cudaStreamQuery(first) == cudaErrorInvalidResourceHandle);
}

int main() {
  memory();
  launches();
  streams();
  puts("done");
}
