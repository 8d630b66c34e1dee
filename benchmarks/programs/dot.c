// A reduction across teams, repeated as in an iterative solver.
#include "dot.h"

static void dot(int n, const double *a, const double *b, double *sums) {
#pragma omp target data map(to : a[ : n], b[ : n])
  for (int step = 0; step < steps; step++) {
    double sum = sums[step];
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += a[i] * b[i];
    sums[step] = sum;
  }
}
