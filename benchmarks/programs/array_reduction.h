// Set-up and check of array_reduction.
#pragma once
#include "benchmark.h"

enum { B = 512 };

static void count(int n, double *totals);

int main(int argc, char **argv) {
  int n = size(argc, argv, B * 8);
  double totals[B] = {0};
  count(n, totals);
  for (int i = 0; i < B; i++)
    CHECK(totals[i] == n / B + (i < n % B));
  return ok();
}
