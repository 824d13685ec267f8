// Template kernels, reached through a host template and a switch, from a main that does not compile.
// KERNELS: sum<double,128> sum<double,256> sum<int,128> sum<int,256>
// LEFT OUT: course/timing.h Stopwatch
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "course/timing.h"

namespace cg = cooperative_groups;

template <class T>
struct Room {
  __device__ operator T*() {
    extern __shared__ __align__(8) unsigned char bytes[];
    return reinterpret_cast<T*>(bytes);
  }
};

template <class T, unsigned Threads>
__global__ void __launch_bounds__(Threads, 2) sum(const T* __restrict__ in, T* out, unsigned n) {
  T* part = Room<T>();
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  T own = 0;
  for (unsigned i = blockIdx.x * Threads + block.thread_rank(); i < n; i += Threads * gridDim.x)
    own += __ldg(in + i);
  own = cg::reduce(warp, own, cg::plus<T>());
  if (warp.thread_rank() == 0) part[warp.meta_group_rank()] = own;
  cg::sync(block);
  if (block.thread_rank() < Threads / 32) atomicAdd(out, part[block.thread_rank()]);
}

template <class T>
void reduce(const T* in, T* out, unsigned n, int threads) {
  Stopwatch watch("reduce");
  switch (threads) {
  case 128: TIMED(watch, (sum<T, 128><<<64, 128, 4 * sizeof(T)>>>(in, out, n))); break;
  default: sum<T, 256><<<64, 256, 8 * sizeof(T), watch.stream()>>>(in, out, n);
  }
}

int main() {
  const Options options = Options::read();
  int* wholes;
  double* reals;
  cudaMallocManaged(&wholes, options.n * sizeof(int));
  cudaMallocManaged(&reals, options.n * sizeof(double));
  reduce(wholes, wholes, options.n, options.threads);
  for (int round = 0; round < options.rounds; ++round) reduce(reals, reals, options.n, 256);
}
