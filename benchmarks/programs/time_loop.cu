// One thread an element; the grids stay on the device between steps.
#include "time_loop.h"
#include "twin.cuh"

__global__ void kernel(int n, const double *__restrict__ u,
                       double *__restrict__ next) {
  int i = thread_x();
  if (i < n)
    next[i] = SMOOTH(i);
}

static void advance(int n, double *u, double *next) {
  DeviceArray<double> du(u, n), dnext(next, n);
  for (int step = 0; step < steps; step++) {
    kernel<<<blocks(n), block>>>(n, du, dnext);
    du.swap(dnext);
    progress(step);
  }
  du.download(u), dnext.download(next);
}
