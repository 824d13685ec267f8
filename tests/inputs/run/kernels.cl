// The benchmark's kernels.
#define TILE 16

kernel void multiply(global const float* a, global const float* b, global float* c, int n) {
  local float left[TILE][TILE], right[TILE][TILE];
  const int x = get_local_id(0), y = get_local_id(1);
  const int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int base = 0; base < n; base += TILE) {
    left[y][x] = a[row * n + base + x];
    right[y][x] = b[(base + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k)
      sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

// Neighbours take very different numbers of rounds, and part in each.
kernel void collatz(global int* rounds) {
  int count = 0;
  for (uint x = get_global_id(0) % 4096 + 1; x != 1; ++count)
    if (x % 2 == 0)
      x /= 2;
    else
      x = 3 * x + 1;
  rounds[get_global_id(0)] = count;
}

kernel void histogram(global int* bins) {
  atomic_inc(&bins[(uint)get_global_id(0) * 2654435761U >> 24]);
}

kernel void triad(global const float* a, global const float* b, global float* c) {
  const size_t i = get_global_id(0);
  c[i] = a[i] + 3 * b[i];
}
