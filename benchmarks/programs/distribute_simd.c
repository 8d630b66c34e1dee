// Written for compilers that map simd to lanes: stock clang uses one thread of
// each team.
#include "distribute_simd.h"

static void add_twice(int n, const float *x, float *y) {
#pragma omp target teams distribute simd map(to : x[ : n]) map(y[ : n])
  for (int i = 0; i < n; i++)
    y[i] += 2 * x[i];
}
