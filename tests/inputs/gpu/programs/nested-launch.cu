// A kernel that launches another.
// KERNELS: child parent
// ONLY: sm_90
__global__ void child(int* data) { data[threadIdx.x] += 1; }

__global__ void parent(int* data) {
  if (threadIdx.x == 0) child<<<1, 32>>>(data + 32 * blockIdx.x);
}

int main() { parent<<<4, 32>>>(nullptr); }
