// One thread an element. The table is in global memory: as a parameter it would
// be in constant memory, which serves one address of a warp at a time.
#include "firstprivate_table.h"
#include "twin.cuh"

__global__ void kernel(int n, const table *__restrict__ t,
                       double *__restrict__ v) {
  int i = thread_x();
  if (i < n)
    v[i] = t->w[i * 7 % 32];
}

static void look_up(int n, table t, double *v) {
  DeviceArray<table> dt(&t, 1);
  DeviceArray<double> dv(n);
  kernel<<<blocks(n), block>>>(n, dt, dv);
  dv.download(v);
}
