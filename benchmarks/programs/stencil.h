// Set-up and check of stencil.
#pragma once
#include "benchmark.h"

#define LAPLACE(p)                                                             \
  (u[p - 1] + u[p + 1] + u[p - nx] + u[p + nx] + u[p - nx * ny] +              \
   u[p + nx * ny] - 6 * u[p])

static void stencil(int nx, int ny, int nz, const float *u, float *out);

int main(int argc, char **argv) {
  int nx = size(argc, argv, 50), ny = nx + 1, nz = nx + 2, n = nx * ny * nz;
  float *u = NEW(float, n), *out = NEW(float, n);
  for (int p = 0; p < n; p++)
    u[p] = p % 11;
  stencil(nx, ny, nz, u, out);
  for (int k = 0, p = 0; k < nz; k++)
    for (int j = 0; j < ny; j++)
      for (int i = 0; i < nx; i++, p++) {
        int inside = i && j && k && i < nx - 1 && j < ny - 1 && k < nz - 1;
        CHECK(out[p] == (inside ? LAPLACE(p) : 0));
      }
  free(u), free(out);
  return ok();
}
