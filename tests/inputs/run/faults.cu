// Kernels with a fault each, beside their right twins. A LAUNCH comment runs the kernel below it.
// FINDS marks each line of a finding; a kernel without one must have none.

// LAUNCH: --block 64 --arg i32[64]=0
__global__ void neighbourWithoutBarrier(int* out) {
  __shared__ int row[64];
  row[threadIdx.x] = threadIdx.x + 1;             // FINDS race
  out[threadIdx.x] = row[(threadIdx.x + 1) % 64]; // FINDS race
}

// LAUNCH: --block 64 --arg i32[64]=0
__global__ void overwrittenTooSoon(int* out) {
  __shared__ int row[64];
  row[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = row[63 - threadIdx.x]; // FINDS race
  row[threadIdx.x] = -1;                    // FINDS race
  __syncthreads();
  out[threadIdx.x] += row[0];
}

// LAUNCH: --block 32 --arg i32[32]=0
__global__ void neighbourAfterSyncwarp(int* out) {
  __shared__ int row[32];
  row[threadIdx.x] = threadIdx.x;
  __syncwarp();
  out[threadIdx.x] = row[threadIdx.x ^ 1];
}

// LAUNCH: --block 32 --arg i32[32]=0
__global__ void volatileInOneWave(int* out) {
  __shared__ volatile int row[32];
  row[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = row[threadIdx.x ^ 1];
}

// LAUNCH: --block 128 --arg i32[128]=0
__global__ void volatileAcrossWaves(int* out) {
  __shared__ volatile int row[128];
  row[threadIdx.x] = threadIdx.x;           // FINDS race
  out[threadIdx.x] = row[threadIdx.x ^ 64]; // FINDS race
}

// LAUNCH: --grid 3 --block 70 --arg i32[1]=0 --arg u8[210]=0
__global__ void sameValueAndOwnBytes(int* found, char* bytes) {
  *found = 7;
  bytes[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x;
}

// LAUNCH: --block 2 --arg i32[1]=0
__global__ void twoValuesInOneStore(int* out) {
  *out = threadIdx.x; // FINDS race
}

// LAUNCH: --block 64 --arg i32[1]=5
__global__ void clearedWhileCounting(int* count) {
  if (threadIdx.x == 0)
    *count = 0;        // FINDS race
  atomicAdd(count, 1); // FINDS race
}

// LAUNCH: --grid 2 --block 64 --arg u32[1]=1
__global__ void guessAndExchange(unsigned* product) {
  unsigned old = *product, guess;
  do {
    guess = old;
    old = atomicCAS(product, guess, guess * 3);
  } while (old != guess);
}

// LAUNCH: --grid 5 --block 64 --arg i32[5] --arg u32[1]=0 --arg i32[1]
__global__ void lastBlockSums(int* parts, unsigned* done, int* sum) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = blockIdx.x;
    __threadfence();
    isLast = atomicAdd(done, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (isLast && threadIdx.x == 40) {
    *sum = parts[0] + parts[1] + parts[2] + parts[3] + parts[4];
    *done = 0;
  }
}

// LAUNCH: --grid 2 --block 64 --arg i32[2]=1 --arg i32[2]
__global__ void barrierDoesNotReachOtherBlocks(int* parts, int* out) {
  if (threadIdx.x == 0)
    parts[blockIdx.x] = 9; // FINDS race
  __syncthreads();
  if (threadIdx.x == 1)
    out[blockIdx.x] = parts[1 - blockIdx.x]; // FINDS race
}

// LAUNCH: --block 8 --arg i32[16]=0
__global__ void halfAWordOn(int* data) {
  data[8 + threadIdx.x] = *(int*)((char*)data + 2); // FINDS misaligned
}

// LAUNCH: --block 64 --arg f32[64]
__global__ void halfOfSharedWritten(float* out) {
  __shared__ float row[64];
  if (threadIdx.x < 32)
    row[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = 2 * row[63 - threadIdx.x]; // FINDS uninitialised
}

// LAUNCH: --block 8 --arg i32[1]
__global__ void counterNeverCleared(int* count) {
  atomicAdd(count, 1); // FINDS uninitialised
}

// LAUNCH: --block 4 --arg i32[8] --arg i32[4]=0
__global__ void indexNeverWritten(const int* index, int* out) {
  out[threadIdx.x] = index[4 + (index[threadIdx.x] & 1)] == 0; // FINDS uninitialised
}

struct Padded {
  char tag;
  double weight;
  short count;
  unsigned low : 3, high : 5;
};

// LAUNCH: --block 4 --arg u8[96] --arg i32[4]
__global__ void paddingAndBitFields(Padded* out, int* seen) {
  __shared__ Padded made[4];
  Padded& own = made[threadIdx.x];
  own.tag = 1, own.weight = 2, own.count = 3, own.low = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = made[3 - threadIdx.x];
  seen[threadIdx.x] = made[3 - threadIdx.x].low > 1 ? 5 : 6;
}

// LAUNCH: --block 64 --arg f32[64] --arg f32[64]
__global__ void unwrittenButUnused(const float* in, float* out) {
  const float loaded = in[threadIdx.x];
  out[threadIdx.x] = threadIdx.x < blockDim.x ? 1 : loaded;
}

// LAUNCH: --block 32 --arg i32[32]=0
__global__ void readsALaneThatLeft(int* out) {
  if (threadIdx.x < 8)
    out[threadIdx.x] = __shfl_sync(0xff, (int)threadIdx.x, threadIdx.x + 4); // FINDS absent-lane
}

// LAUNCH: --block 32 --arg i32[1]=0
__global__ void partOfAWarpSums(int* out) {
  if (threadIdx.x >= 8)
    return;
  int sum = threadIdx.x;
  for (int by = 4; by > 0; by /= 2)
    sum += __shfl_down_sync(0xff, sum, by);
  if (threadIdx.x == 0)
    *out = sum;
}

// LAUNCH: --block 128 --arg i32[128]=0
__global__ void wavesAtTwoBarriers(int* out) {
  if (threadIdx.x < 64) {
    atomicAdd(out, 1);
    __syncthreads(); // FINDS barrier-divergence
    atomicAdd(out, 2);
  } else {
    out[threadIdx.x] = 1;
    __syncthreads(); // FINDS barrier-divergence
    out[threadIdx.x] *= threadIdx.x;
  }
}

// LAUNCH: --block 100 --arg i32[100]=0
__global__ void someReturnBeforeTheBarrier(int* out) {
  if (threadIdx.x > 40)
    return;
  __syncthreads();
  out[threadIdx.x] = 1;
}

// LAUNCH: --grid 2 --block 64 --arg i32[1]=0
__global__ void flagNeverSet(int* flag) {
  while (atomicAdd(flag, 0) == 0) {} // FINDS deadlock
}

// LAUNCH: --block 32 --arg i32[1]=0 --arg i32[32]
__global__ void longLoopThatPolls(volatile int* flag, int* out) {
  int sum = 0;
  for (int i = 0; i < 200000; ++i)
    sum += *flag;
  out[threadIdx.x] = sum;
}

// LAUNCH: --block 4 --arg i32[4]=0 --arg 2000000000
__global__ void indexOverflows(int* out, int large) {
  out[(unsigned)(large + (int)threadIdx.x * (large / 20)) % 3] = 1; // FINDS broken-promise
}

// LAUNCH: --block 4 --arg i32[4]=0 --arg 2000000000
__global__ void overflowThatDecidesNothing(int* out, int large) {
  out[threadIdx.x] = large * (int)threadIdx.x;
}
