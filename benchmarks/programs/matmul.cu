// One thread an element, summing in a register. Like the OpenMP source, it does
// not tile.
#include "matmul.h"
#include "twin.cuh"

__global__ void kernel(int n, const float *__restrict__ a,
                       const float *__restrict__ b, float *__restrict__ c) {
  int i = thread_y(), j = thread_x();
  if (i >= n || j >= n)
    return;
  float sum = c[i * n + j];
  for (int k = 0; k < n; k++)
    sum += a[i * n + k] * b[k * n + j];
  c[i * n + j] = sum;
}

static void multiply(int n, const float *a, const float *b, float *c) {
  DeviceArray<float> da(a, n * n), db(b, n * n), dc(c, n * n);
  dim3 shape(32, 8), grid(blocks(n, shape.x), blocks(n, shape.y));
  kernel<<<grid, shape>>>(n, da, db, dc);
  dc.download(c);
}
