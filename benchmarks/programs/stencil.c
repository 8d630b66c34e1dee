// collapse(3): the indices should not cost two 64-bit divisions a point.
#include "stencil.h"

static void stencil(int nx, int ny, int nz, const float *u, float *out) {
  int n = nx * ny * nz;
#pragma omp target teams distribute parallel for collapse(3) map(to : u[ : n]) \
    map(out[ : n])
  for (int k = 1; k < nz - 1; k++)
    for (int j = 1; j < ny - 1; j++)
      for (int i = 1; i < nx - 1; i++) {
        int p = (k * ny + j) * nx + i;
        out[p] = LAPLACE(p);
      }
}
