// One thread an element.
#include "triad.h"
#include "twin.cuh"

__global__ void kernel(int n, double *__restrict__ a,
                       const double *__restrict__ b,
                       const double *__restrict__ c, double s) {
  int i = thread_x();
  if (i < n)
    a[i] = b[i] + s * c[i];
}

static void triad(int n, double *a, const double *b, const double *c,
                  double s) {
  DeviceArray<double> da(n), db(b, n), dc(c, n);
  kernel<<<blocks(n), block>>>(n, da, db, dc, s);
  da.download(a);
}
