// Reduction over a 512-element array section.
#include "array_reduction.h"

static void count(int n, double *totals) {
  double bins[B] = {0};
#pragma omp target teams distribute parallel for reduction(+ : bins[0 : B])
  for (int i = 0; i < n; i++)
    bins[i % B] += 1;
  for (int i = 0; i < B; i++)
    totals[i] += bins[i];
}
