// Set-up and check of functor.
#pragma once
#include "benchmark.h"

enum { terms = 50 };

// Sets result[i] to the sum of a * i for a from 1 to terms, a launch a term.
static void accumulate(int n, double *result);

int main(int argc, char **argv) {
  int n = size(argc, argv, 2048);
  double *result = NEW(double, n);
  accumulate(n, result);
  for (int i = 0; i < n; i++)
    CHECK(result[i] == terms * (terms + 1) / 2.0 * i);
  free(result);
  return ok();
}
