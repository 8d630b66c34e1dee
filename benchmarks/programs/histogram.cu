// One thread a key.
#include "histogram.h"
#include "twin.cuh"

__global__ void kernel(int n, const unsigned *__restrict__ keys, int *bins) {
  int i = thread_x();
  if (i < n)
    atomicAdd(&bins[bin_of(keys[i])], 1);
}

static void histogram(int n, const unsigned *keys, int *bins) {
  DeviceArray<unsigned> dkeys(keys, n);
  DeviceArray<int> dbins(bins, bin_count);
  kernel<<<blocks(n), block>>>(n, dkeys, dbins);
  dbins.download(bins);
}
