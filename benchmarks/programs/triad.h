// Set-up and check of triad.
#pragma once
#include "benchmark.h"

static void triad(int n, double *a, const double *b, const double *c, double s);

int main(int argc, char **argv) {
  int n = size(argc, argv, 1 << 17);
  double *a = NEW(double, n), *b = NEW(double, n), *c = NEW(double, n);
  for (int i = 0; i < n; i++)
    b[i] = i, c[i] = i % 7;
  triad(n, a, b, c, 3);
  for (int i = 0; i < n; i++)
    CHECK(a[i] == i + 3.0 * (i % 7));
  free(a), free(b), free(c);
  return ok();
}
