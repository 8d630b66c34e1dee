// A first port: every step maps both grids both ways. They need to cross once.
#include "time_loop.h"

static void advance(int n, double *u, double *next) {
  for (int step = 0; step < steps; step++) {
#pragma omp target teams distribute parallel for map(u[ : n], next[ : n])
    for (int i = 0; i < n; i++)
      next[i] = SMOOTH(i);
    double *old = u;
    u = next, next = old;
    progress(step);
  }
}
