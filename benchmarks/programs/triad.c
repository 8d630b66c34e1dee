// A combined construct: should be one loop, with no barrier.
#include "triad.h"

static void triad(int n, double *a, const double *b, const double *c,
                  double s) {
#pragma omp target teams distribute parallel for map(from : a[ : n])           \
    map(to : b[ : n], c[ : n])
  for (int i = 0; i < n; i++)
    a[i] = b[i] + s * c[i];
}
