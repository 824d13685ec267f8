// One tile of a product on tensor cores, staged by asynchronous copies.
// KERNELS: tile
// ONLY: sm_90
#include <cuda_pipeline.h>
#include <mma.h>
using namespace nvcuda;

__global__ void tile(const half* a, const half* b, float* c, float scale) {
  __shared__ __align__(32) half staged[256];
  __pipeline_memcpy_async(staged + 8 * threadIdx.x, a + 8 * threadIdx.x, 16);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncwarp();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 0.0f);
  wmma::load_matrix_sync(left, staged, 16);
  wmma::load_matrix_sync(right, b, 16);
  wmma::mma_sync(sum, left, right, sum);
  for (int i = 0; i < sum.num_elements; i++) sum.x[i] *= scale;
  wmma::store_matrix_sync(c, sum, 16, wmma::mem_row_major);
}
