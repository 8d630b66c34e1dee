// One thread a point, in two-dimensional blocks.
#include "heat.h"
#include "twin.cuh"

__global__ void kernel(int n, double rate, const double *__restrict__ u,
                       double *__restrict__ next) {
  int i = thread_x(), j = thread_y();
  if (i && j && i < n - 1 && j < n - 1) {
    int p = j * n + i;
    next[p] = DIFFUSE(p);
  }
}

static void heat(int n, double rate, double *u, double *next) {
  DeviceArray<double> du(u, n * n), dnext(next, n * n);
  dim3 shape(32, 8), grid(blocks(n, shape.x), blocks(n, shape.y));
  for (int step = 0; step < steps; step++) {
    kernel<<<grid, shape>>>(n, rate, du, dnext);
    du.swap(dnext);
  }
  du.download(u);
}
