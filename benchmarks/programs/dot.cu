// A sum for each thread, shuffles within a block, one atomic add a block.
#include "dot.h"
#include "twin.cuh"

__global__ void kernel(int n, const double *__restrict__ a,
                       const double *__restrict__ b, double *total) {
  __shared__ double partial[block / warp];
  double sum = 0;
  for (int i = thread_x(); i < n; i += gridDim.x * block)
    sum += a[i] * b[i];
  sum = warp_sum(sum);
  if (threadIdx.x % warp == 0)
    partial[threadIdx.x / warp] = sum;
  __syncthreads();
  if (threadIdx.x >= warp)
    return;
  sum = warp_sum(threadIdx.x < block / warp ? partial[threadIdx.x] : 0);
  if (threadIdx.x == 0)
    atomicAdd(total, sum);
}

static void dot(int n, const double *a, const double *b, double *sums) {
  DeviceArray<double> da(a, n), db(b, n), total(1);
  int grid = resident_blocks(kernel, n);
  for (int step = 0; step < steps; step++) {
    total.upload(&sums[step]);
    kernel<<<grid, block>>>(n, da, db, total);
    total.download(&sums[step]);
  }
}
