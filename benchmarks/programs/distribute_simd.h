// Set-up and check of distribute_simd.
#pragma once
#include "benchmark.h"

static void add_twice(int n, const float *x, float *y);

int main(int argc, char **argv) {
  int n = size(argc, argv, 1 << 14);
  float *x = NEW(float, n), *y = NEW(float, n);
  for (int i = 0; i < n; i++)
    x[i] = i % 13, y[i] = 1;
  add_twice(n, x, y);
  for (int i = 0; i < n; i++)
    CHECK(y[i] == 1 + 2 * (i % 13));
  free(x), free(y);
  return ok();
}
