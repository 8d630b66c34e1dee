// Set-up and check of heat.
#pragma once
#include "benchmark.h"
#include <math.h>

// Even, so that the last step writes u.
enum { steps = 10 };

#define DIFFUSE(p)                                                             \
  (u[p] + rate * (u[p - 1] + u[p + 1] + u[p - n] + u[p + n] - 4 * u[p]))

// Advances the n by n grid u, whose edges stay zero.
static void heat(int n, double rate, double *u, double *next);

int main(int argc, char **argv) {
  int n = size(argc, argv, 128);
  double *u = NEW(double, n *n), *next = NEW(double, n *n),
         *wave = NEW(double, n);
  // A standing wave keeps its shape, and shrinks by a known factor each step.
  double rate = 0.2, angle = 7 * M_PI / (n - 1);
  double decay = pow(1 - 4 * rate * (1 - cos(angle)), (double)steps);
  for (int i = 1; i < n - 1; i++)
    wave[i] = sin(angle * i);
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      u[j * n + i] = wave[j] * wave[i];
  heat(n, rate, u, next);
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      CHECK(fabs(u[j * n + i] - decay * wave[j] * wave[i]) < 1e-12);
  free(u), free(next), free(wave);
  return ok();
}
