// A read-only firstprivate struct should need no per-thread copy and no
// transfer of its own.
#include "firstprivate_table.h"

static void look_up(int n, struct table t, double *v) {
#pragma omp target teams distribute parallel for firstprivate(t)               \
    map(from : v[ : n])
  for (int i = 0; i < n; i++)
    v[i] = t.w[i * 7 % 32];
}
