// The portability-layer idiom: each launch allocates and copies a 24-byte
// closure.
#include "functor.h"
#include <omp.h>

template <class Body> void forall(int n, Body body) {
#pragma omp target teams distribute parallel for firstprivate(body)
  for (int i = 0; i < n; i++)
    body(i);
}

static void accumulate(int n, double *result) {
  int device = omp_get_default_device();
  double *x = (double *)omp_target_alloc(n * sizeof(double), device);
  double *y = (double *)omp_target_alloc(n * sizeof(double), device);
  forall(n, [=](int i) { x[i] = i, y[i] = 0; });
  for (double a = 1; a <= terms; a++)
    forall(n, [=](int i) { y[i] += a * x[i]; });
  omp_target_memcpy(result, y, n * sizeof(double), 0, 0,
                    omp_get_initial_device(), device);
  omp_target_free(x, device), omp_target_free(y, device);
}
