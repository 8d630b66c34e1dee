// Reciprocals from the host are exact at the edges of their range.
#include "../check.h"
#include <limits.h>

enum { n = 32 };

static void divide(unsigned d) {
  unsigned x[n], full[n], half[n];
  int quotient[n], remainder[n], s = d;
  // The errors are largest just around the last multiples.
  unsigned edges[n / 4] = {
      1,        d,        UINT_MAX / d * d, INT_MAX / d * d, -(INT_MAX / d * d),
      UINT_MAX, 1u << 31, d * 2654435761u};
  for (int i = 0; i < n; i++)
    x[i] = edges[i / 4] + i % 4 - 2;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
    full[i] = x[i] / d;
    half[i] = (x[i] & INT_MAX) % (d | 1);
    if (s != -1 || (int)x[i] != INT_MIN)
      quotient[i] = (int)x[i] / s, remainder[i] = (int)x[i] % s;
  }
  for (int i = 0; i < n; i++) {
    CHECK(full[i] == x[i] / d && half[i] == (x[i] & INT_MAX) % (d | 1));
    if (s != -1 || (int)x[i] != INT_MIN)
      CHECK(quotient[i] == (int)x[i] / s && remainder[i] == (int)x[i] % s);
  }
}

// The host computes what the kernel never reaches, and must not trap on it.
static void skip(int count, int x, int d) {
  int result[2] = {5, 5};
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++)
    result[i] = x / d + i % d;
  CHECK(result[0] == 5);
}

int main(int argc, char **argv) {
  for (unsigned bit = 0; bit < 32; bit++)
    for (unsigned d = (1u << bit) - !!bit; d != (1u << bit) + 2; d++)
      divide(d), divide(-d);
  for (unsigned round = 1, d = 7; round < 100; round++, d = d * 69069 + 1)
    divide(d >> round % 30 | 1);
  skip(argc - 1, 1, argc - 1);
  skip(-argc, INT_MIN, -argc);
  return ok();
}
