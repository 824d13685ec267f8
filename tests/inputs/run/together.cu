// Lanes, waves and blocks that work together, each checked against the host. It prints only what is
// wrong.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#ifndef __HIP__
#include <mma.h>
#endif

namespace cg = cooperative_groups;

#define EXPECT(claim) ((claim) ? void() : (void)printf("line %d: %s\n", __LINE__, #claim))

// Each round reads what all other blocks wrote in the last.
__global__ void rotate(int* cells, int rounds) {
  cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < rounds; ++round) {
    const int next = cells[(grid.thread_rank() + blockDim.x) % grid.size()];
    grid.sync();
    cells[grid.thread_rank()] = next + 1;
    grid.sync();
  }
}

__global__ void tiles(int* sums) {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  const int sum = cg::reduce(tile, int(threadIdx.x), cg::plus<int>());
  if (threadIdx.x % 3 == 0) {
    const cg::coalesced_group some = cg::coalesced_threads();
    sums[threadIdx.x] = 1000 * sum + some.shfl(int(threadIdx.x), 1);
  }
}

// Lanes leave the loop one by one, and all are together again after it.
__global__ void converge(unsigned long long* masks) {
  unsigned long long inside = 0;
  for (int round = 0; round <= threadIdx.x; ++round) {
    if (round % 2 == threadIdx.x % 2) continue;
    inside = __activemask();
  }
  masks[2 * threadIdx.x] = inside;
  masks[2 * threadIdx.x + 1] = __activemask();
}

#ifndef __HIP__
// The two halves come to the same shuffle by different instructions.
__global__ void meet(int* out) {
  __shared__ int left[32];
  int got;
  if (threadIdx.x < 16) {
    left[threadIdx.x] = 1;
    got = __shfl_xor_sync(~0U, 100 + threadIdx.x, 16);
  } else {
    got = __shfl_xor_sync(~0U, 200 + threadIdx.x, 16);
    left[threadIdx.x] = 2;
  }
  __syncwarp();
  out[threadIdx.x] = got + 1000 * left[31 - threadIdx.x];
}

__global__ void multiply(const half* a, const half* b, float* c) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 32, 8, 16, half, row_major> left;
  fragment<matrix_b, 32, 8, 16, half, col_major> right;
  fragment<accumulator, 32, 8, 16, float> sum;
  fill_fragment(sum, 1.0f);
  load_matrix_sync(left, a, 16);
  load_matrix_sync(right, b, 16);
  mma_sync(sum, left, right, sum);
  for (int i = 0; i < sum.num_elements; ++i) sum.x[i] *= 2;
  store_matrix_sync(c, sum, 8, mem_row_major);
}

void nvidia(int* cells) {
  meet<<<1, 32>>>(cells);
  cudaDeviceSynchronize();
  EXPECT(cells[3] == 2219 && cells[20] == 1104);
  half *a, *b;
  float* c;
  cudaMallocManaged(&a, 512 * sizeof(half));
  cudaMallocManaged(&b, 128 * sizeof(half));
  cudaMallocManaged(&c, 256 * sizeof(float));
  for (int i = 0; i < 512; ++i) a[i] = float(i % 7), b[i % 128] = float(i % 128 % 5);
  multiply<<<1, 32>>>(a, b, c);
  cudaDeviceSynchronize();
  for (int i = 0; i < 256; ++i) {
    float sum = 1;
    for (int k = 0; k < 16; ++k) sum += float(a[i / 8 * 16 + k]) * float(b[i % 8 * 16 + k]);
    EXPECT(c[i] == 2 * sum);
  }
}
#endif

int main() {
  constexpr int blocks = 5, threads = 96;
  int *cells, rounds = 3;
  cudaMallocManaged(&cells, blocks * threads * sizeof(int));
  for (int i = 0; i < blocks * threads; ++i) cells[i] = i;
  void* arguments[] = {&cells, &rounds};
  EXPECT(cudaLaunchCooperativeKernel((void*)rotate, blocks, threads, arguments) == cudaSuccess);
  cudaDeviceSynchronize();
  for (int i = 0; i < blocks * threads; ++i)
    EXPECT(cells[i] == (i + rounds * threads) % (blocks * threads) + rounds);
  EXPECT(cudaLaunchCooperativeKernel((void*)rotate, 50000, threads, arguments) ==
         cudaErrorCooperativeLaunchTooLarge);

  tiles<<<1, 32>>>(cells);
  cudaDeviceSynchronize();
  EXPECT(cells[0] == 28003 && cells[30] == 220003);

  unsigned long long* masks;
  cudaMallocManaged(&masks, 16 * sizeof *masks);
  converge<<<1, 8>>>(masks);
  cudaDeviceSynchronize();
  for (int lane = 1; lane < 8; ++lane)
    EXPECT(masks[2 * lane] == ((lane % 2 ? 0xaa : 0x55) >> lane << lane) && masks[2 * lane + 1] == 0xff);
#ifndef __HIP__
  nvidia(cells);
#endif
  puts("done");
}
