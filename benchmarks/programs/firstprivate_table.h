// Set-up and check of firstprivate_table.
#pragma once
#include "benchmark.h"

struct table {
  double w[32];
};

static void look_up(int n, struct table t, double *v);

int main(int argc, char **argv) {
  int n = size(argc, argv, 1024);
  double *v = NEW(double, n);
  struct table t;
  for (int i = 0; i < 32; i++)
    t.w[i] = i * argc;
  look_up(n, t, v);
  for (int i = 0; i < n; i++)
    CHECK(v[i] == i * 7 % 32 * argc);
  free(v);
  return ok();
}
