// Set-up and check of dot.
#pragma once
#include "benchmark.h"

enum { steps = 4 };

// Adds the dot product to each of the sums, one launch for each.
static void dot(int n, const double *a, const double *b, double *sums);

int main(int argc, char **argv) {
  int n = size(argc, argv, 1 << 17);
  double *a = NEW(double, n), *b = NEW(double, n), want = 0, sums[steps];
  for (int i = 0; i < n; i++)
    a[i] = i % 5, b[i] = i % 3, want += a[i] * b[i];
  for (int step = 0; step < steps; step++)
    sums[step] = step;
  dot(n, a, b, sums);
  for (int step = 0; step < steps; step++)
    CHECK(sums[step] == want + step);
  free(a), free(b);
  return ok();
}
