// c may alias a or b as far as the compiler knows, so stock clang stores it at
// every k.
#include "matmul.h"

__attribute__((noinline)) static void multiply(int n, const float *a,
                                               const float *b, float *c) {
#pragma omp target teams distribute parallel for collapse(2)                   \
    map(a[ : n * n], b[ : n * n], c[ : n * n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}
