// One thread an element, with the closure as a kernel parameter.
#include "functor.h"
#include "twin.cuh"

template <class Body> __global__ void kernel(int n, Body body) {
  int i = thread_x();
  if (i < n)
    body(i);
}

template <class Body> void forall(int n, Body body) {
  kernel<<<blocks(n), block>>>(n, body);
}

static void accumulate(int n, double *result) {
  DeviceArray<double> dx(n), dy(n);
  double *x = dx, *y = dy;
  forall(n, [=] __device__(int i) { x[i] = i, y[i] = 0; });
  for (double a = 1; a <= terms; a++)
    forall(n, [=] __device__(int i) { y[i] += a * x[i]; });
  dy.download(result);
}
