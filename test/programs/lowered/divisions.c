// The program's own quotients and remainders of a 64-bit index.
#include "../check.h"
#include <stdint.h>

enum { n = 500 };
static uint64_t results[n][4];

static void divide_signed(int64_t first, int64_t d, int narrow) {
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(7)  \
    map(from : results)
  for (int64_t i = 0; i < n; i++) {
    results[i][0] = i / d;
    results[i][1] = i % d;
    results[i][2] = i % d / narrow;
    results[i][3] = i / narrow * 1000 + i % narrow;
  }
  for (int64_t i = 0; i < n; i++) {
    CHECK(results[i][0] == (uint64_t)(i / d));
    CHECK(results[i][1] == (uint64_t)(i % d));
    CHECK(results[i][2] == (uint64_t)(i % d / narrow));
    CHECK(results[i][3] == (uint64_t)(i / narrow * 1000 + i % narrow));
  }

#pragma omp target parallel for num_threads(9) map(from : results)
  for (int64_t i = first; i < first + n; i++) {
    results[i - first][0] = i / d;
    results[i - first][1] = i - i / d * d;
  }
  for (int64_t i = first; i < first + n; i++) {
    CHECK(results[i - first][0] == (uint64_t)(i / d));
    CHECK(results[i - first][1] == (uint64_t)(i % d));
  }
}

static void divide_unsigned(uint64_t d, unsigned narrow) {
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(33) \
    map(from : results)
  for (uint64_t i = 0; i < n; i++) {
    results[i][0] = i / d;
    results[i][1] = i % d % narrow;
    results[i][2] = i / narrow;
    results[i][3] = (int64_t)i / (int64_t)d;
  }
  for (uint64_t i = 0; i < n; i++) {
    CHECK(results[i][0] == i / d);
    CHECK(results[i][1] == i % d % narrow);
    CHECK(results[i][2] == i / narrow);
    CHECK(results[i][3] == (uint64_t)((int64_t)i / (int64_t)d));
  }
}

// An unsigned remainder can be negative when it is read as signed.
static void divide_remainder(uint64_t first, uint64_t end, uint64_t d,
                             int64_t e) {
#pragma omp target teams distribute parallel for map(from : results)
  for (int i = 0; i < n; i++) {
    uint64_t sum = 0;
    for (uint64_t k = first + i; k < end; k++)
      sum += (int64_t)(k % d) / e;
    results[i][0] = sum;
  }
  for (int i = 0; i < n; i++) {
    uint64_t sum = 0;
    for (uint64_t k = first + i; k < end; k++)
      sum += (int64_t)(k % d) / e;
    CHECK(results[i][0] == sum);
  }
}

// A divisor of zero is fine as long as nothing divides by it.
static void divide_never(int64_t count, int64_t d) {
#pragma omp target teams distribute parallel for map(results)
  for (int64_t i = 0; i < count; i++)
    results[i][0] = i / d;
#pragma omp target teams distribute parallel for map(from : results)
  for (int64_t i = 0; i < n; i++)
    results[i][0] = d ? i / d : i;
  for (uint64_t i = 0; i < n; i++)
    CHECK(results[i][0] == i);
}

int main(void) {
  const int64_t wide[] = {1,
                          -1,
                          21,
                          -22,
                          499,
                          UINT32_MAX,
                          1LL << 32,
                          (1LL << 32) + 3,
                          -(1LL << 32) - 3,
                          INT64_MAX,
                          INT64_MIN};
  const int narrow[] = {1, -1, 4, -5, 66, INT32_MAX, INT32_MIN};
  const int64_t firsts[] = {-250, UINT32_MAX - 250LL, INT64_MAX - n};
  for (int k = 0; k < 11; k++) {
    divide_signed(firsts[k % 3], wide[k], narrow[k % 7]);
    divide_unsigned(wide[k], narrow[(k + 3) % 7]);
  }
  divide_remainder(UINT64_MAX - 600, UINT64_MAX - 550, UINT64_MAX, 7);
  divide_never(0, 0);
  return ok();
}
