// Set-up and check of time_loop.
#pragma once
#include "benchmark.h"

// Even, so that the last step writes u.
enum { steps = 40 };

#define SMOOTH(i) (1 + (i && i < n - 1 ? 0.5 * (u[i - 1] + u[i + 1]) : u[i]))

static inline void progress(int step) {
  if (step % 20 == 0)
    fprintf(stderr, "step %d\n", step);
}

static void advance(int n, double *u, double *next);

int main(int argc, char **argv) {
  int n = size(argc, argv, 1 << 13);
  double *u = NEW(double, n), *next = NEW(double, n);
  for (int i = 0; i < n; i++)
    u[i] = next[i] = i;
  advance(n, u, next);
  for (int i = 0; i < n; i++)
    CHECK(u[i] == i + steps && next[i] == i + steps - 1);
  free(u), free(next);
  return ok();
}
