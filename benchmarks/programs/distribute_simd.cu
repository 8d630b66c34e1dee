// One thread an element.
#include "distribute_simd.h"
#include "twin.cuh"

__global__ void kernel(int n, const float *__restrict__ x,
                       float *__restrict__ y) {
  int i = thread_x();
  if (i < n)
    y[i] += 2 * x[i];
}

static void add_twice(int n, const float *x, float *y) {
  DeviceArray<float> dx(x, n), dy(y, n);
  kernel<<<blocks(n), block>>>(n, dx, dy);
  dy.download(y);
}
