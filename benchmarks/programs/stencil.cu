// One thread a point, in three-dimensional blocks.
#include "stencil.h"
#include "twin.cuh"

__global__ void kernel(int nx, int ny, int nz, const float *__restrict__ u,
                       float *__restrict__ out) {
  int i = thread_x(), j = thread_y(), k = thread_z();
  if (i && j && k && i < nx - 1 && j < ny - 1 && k < nz - 1) {
    int p = (k * ny + j) * nx + i;
    out[p] = LAPLACE(p);
  }
}

static void stencil(int nx, int ny, int nz, const float *u, float *out) {
  int n = nx * ny * nz;
  DeviceArray<float> du(u, n), dout(out, n);
  dim3 shape(32, 4, 2),
      grid(blocks(nx, shape.x), blocks(ny, shape.y), blocks(nz, shape.z));
  kernel<<<grid, shape>>>(nx, ny, nz, du, dout);
  dout.download(out);
}
