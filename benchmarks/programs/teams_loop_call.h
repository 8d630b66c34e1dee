// Set-up and check of teams_loop_call.
#pragma once
#include "benchmark.h"

PORTABLE int twice(int x) { return 2 * x; }

static void fill(int n, int *v);

int main(int argc, char **argv) {
  int n = size(argc, argv, 1 << 12), *v = NEW(int, n);
  fill(n, v);
  for (int i = 0; i < n; i++)
    CHECK(v[i] == 2 * i);
  free(v);
  return ok();
}
