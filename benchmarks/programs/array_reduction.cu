// Each block counts in shared memory, then adds its bins to the totals.
#include "array_reduction.h"
#include "twin.cuh"

__global__ void kernel(int n, double *totals) {
  __shared__ double bins[B];
  for (int i = threadIdx.x; i < B; i += block)
    bins[i] = 0;
  __syncthreads();
  for (int i = thread_x(); i < n; i += gridDim.x * block)
    atomicAdd(&bins[i % B], 1.0);
  __syncthreads();
  for (int i = threadIdx.x; i < B; i += block)
    atomicAdd(&totals[i], bins[i]);
}

static void count(int n, double *totals) {
  DeviceArray<double> dtotals(totals, B);
  kernel<<<resident_blocks(kernel, n), block>>>(n, dtotals);
  dtotals.download(totals);
}
