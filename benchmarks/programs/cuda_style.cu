// A block a tile.
#include "cuda_style.h"
#include "twin.cuh"

__global__ void kernel(int *a) {
  __shared__ int tile[width];
  tile[threadIdx.x] = a[thread_x()];
  __syncthreads();
  a[thread_x()] = tile[width - 1 - threadIdx.x];
}

static void reverse_tiles(int tiles, int *a) {
  DeviceArray<int> da(a, tiles * width);
  kernel<<<tiles, width>>>(da);
  da.download(a);
}
