// Explicit time steps on a plate: collapse(2) inside a data region.
#include "heat.h"

static void heat(int n, double rate, double *u, double *next) {
#pragma omp target data map(u[ : n * n]) map(to : next[ : n * n])
  for (int step = 0; step < steps; step++) {
#pragma omp target teams distribute parallel for collapse(2)
    for (int j = 1; j < n - 1; j++)
      for (int i = 1; i < n - 1; i++) {
        int p = j * n + i;
        next[p] = DIFFUSE(p);
      }
    double *old = u;
    u = next, next = old;
  }
}
