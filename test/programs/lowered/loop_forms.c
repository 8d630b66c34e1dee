// Each construct and spelling of a loop, with trip counts around a block's
// size.
#include "../check.h"
#include <limits.h>
#include <stdint.h>

enum { capacity = 1100 };
static int hits[capacity];

static void verify(int n) {
  for (int i = 0; i < capacity; i++) {
    CHECK(hits[i] == (i < n));
    hits[i] = 0;
  }
}

static void forms(int n) {
#pragma omp target teams distribute parallel for map(hits)
  for (int i = 0; i < n; i++)
    hits[i]++;
  verify(n);

#pragma omp target teams distribute parallel for simd simdlen(4) map(hits)
  for (long i = n; 0 < i; --i)
    hits[i - 1]++;
  verify(n);

#pragma omp target teams loop map(hits)
  for (int i = -5; i <= n - 6; i = i + 1)
    hits[i + 5]++;
  verify(n);

#pragma omp target parallel for map(hits)
  for (int i = 3 * n - 1; i >= 0; i = i - 3)
    hits[i / 3]++;
  verify(n);

#pragma omp target parallel loop map(hits)
  for (int i = 0; i < n; i++)
    hits[i]++;
  verify(n);

  unsigned count = n < 0 ? 0 : n;
#pragma omp target parallel for simd map(hits)
  for (unsigned i = 0; i != count; i++)
    hits[i]++;
  verify(n);

#pragma omp target map(hits)
#pragma omp teams num_teams(3)
#pragma omp distribute parallel for
  for (size_t i = 0; i < 2 * (size_t)count; i++) {
    if (i % 2)
      continue;
    hits[i / 2]++;
  }
  verify(n);
}

static void long_steps(int step, int64_t wide_step) {
#pragma omp target teams distribute parallel for map(hits)
  for (int i = 0; i < INT_MAX - step; i += step)
    hits[i / step]++;
  verify((INT_MAX - 1) / step);

#pragma omp target teams distribute parallel for map(hits)
  for (unsigned i = UINT_MAX; i >= (unsigned)step; i -= step)
    hits[(UINT_MAX - i) / step]++;
  verify(UINT_MAX / step);

#pragma omp target teams distribute parallel for map(hits)
  for (int64_t i = 0; i > INT64_MIN + wide_step; i += -wide_step)
    hits[-i / wide_step]++;
  verify(INT64_MAX / wide_step);
}

int main(void) {
  const int counts[] = {-7, 0, 1, 31, 32, 33, 128, 129, 1025};
  for (int k = 0; k < 9; k++)
    forms(counts[k]);
  long_steps(10000019, INT64_MAX / 300 - 5);
  return ok();
}
