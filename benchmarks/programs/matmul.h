// Set-up and check of matmul.
#pragma once
#include "benchmark.h"

static void multiply(int n, const float *a, const float *b, float *c);

int main(int argc, char **argv) {
  int n = size(argc, argv, 96);
  float *a = NEW(float, n *n), *b = NEW(float, n *n), *c = NEW(float, n *n);
  for (int p = 0; p < n * n; p++)
    a[p] = p % 3, b[p] = p % 5;
  multiply(n, a, b, c);
  // Rows of a repeat after 3 and columns of b after 5, so 15 sums check all of
  // c.
  float want[3][5] = {{0}};
  for (int i = 0; i < 3 && i < n; i++)
    for (int j = 0; j < 5 && j < n; j++)
      for (int k = 0; k < n; k++)
        want[i][j] += a[i * n + k] * b[k * n + j];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      CHECK(c[i * n + j] == want[i % 3][j % 5]);
  free(a), free(b), free(c);
  return ok();
}
