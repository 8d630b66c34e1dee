// Collapsed nests of every depth, with many iterations for each thread.
#include "../check.h"
#include <stdint.h>

enum { capacity = 4000 };
static int64_t seen[capacity];

static int64_t code(int64_t i, int64_t j, int64_t k, int64_t l) {
  return 1 + i * 1000003 + j * 10007 + k * 101 + l;
}

// Takes away what the kernel added, in a sequential run of the same nest.
#define VERIFY(nest, place, value)                                             \
  do {                                                                         \
    nest seen[place] -= value;                                                 \
    for (int at = 0; at < capacity; at++)                                      \
      CHECK(seen[at] == 0);                                                    \
  } while (0)

static void nests(int a, int b, int c, int teams, int threads) {
#define GRID num_teams(teams) thread_limit(threads) map(seen)
#define SIGNED                                                                 \
  for (int i = -3; i < a - 3; i++)                                             \
    for (int j = b; j > 0; j--)
#pragma omp target teams distribute parallel for collapse(2) GRID
  SIGNED seen[(i + 3) * b + j - 1] += code(i, j, 0, 0);
  VERIFY(SIGNED, (i + 3) * b + j - 1, code(i, j, 0, 0));

  unsigned ua = a, ub = b, uc = c < 0 ? 0 : c;
#define UNSIGNED                                                               \
  for (unsigned i = 0; i < ua; i++)                                            \
    for (unsigned j = 0; j < ub; j++)                                          \
      for (unsigned k = 0; k < uc; k++)
#pragma omp target teams distribute parallel for simd collapse(3) GRID
  UNSIGNED seen[(i * ub + j) * uc + k] += code(i, j, k, 0);
  VERIFY(UNSIGNED, (i * ub + j) * uc + k, code(i, j, k, 0));

  int64_t far = (int64_t)1 << 40;
#define WIDE                                                                   \
  for (int64_t i = far; i < far + a; i++)                                      \
    for (size_t j = 0; j < ub; j++)                                            \
      for (int64_t k = c - 1; k >= 0; k--)
#pragma omp target teams distribute parallel for collapse(3) GRID
  WIDE seen[((i - far) * b + j) * c + k] += code(i, j, k, 0);
  VERIFY(WIDE, ((i - far) * b + j) * c + k, code(i, j, k, 0));

#define MIXED                                                                  \
  for (short i = 0; i < a; i++)                                                \
    for (char j = 0; j < 3; j++)                                               \
      for (int k = 0; k < b; k++)                                              \
        for (long l = 0; l < c; l++)
#pragma omp target teams distribute parallel for collapse(4) GRID
  MIXED seen[((i * 3 + j) * b + k) * c + l] += code(i, j, k, l);
  VERIFY(MIXED, ((i * 3 + j) * b + k) * c + l, code(i, j, k, l));

#define STEPPED                                                                \
  for (int i = 0; i < 60; i += a + 1)                                          \
    for (int j = 59; j >= c; j -= b + 1)
#pragma omp target teams distribute parallel for collapse(2) GRID
  STEPPED seen[i * 64 + j + 4] += code(i, j, 0, 0);
  VERIFY(STEPPED, i * 64 + j + 4, code(i, j, 0, 0));

#define CONSTANT                                                               \
  for (int i = 0; i < 13; i++)                                                 \
    for (int j = 0; j < 7; j++)                                                \
      for (int k = 0; k < 11; k++)
#pragma omp target teams loop collapse(3) GRID
  CONSTANT seen[i * 77 + j * 11 + k] += 1 + i * j + k;
  VERIFY(CONSTANT, i * 77 + j * 11 + k, 1 + i * j + k);

#pragma omp target parallel for collapse(2) schedule(static, 3) map(seen)
  SIGNED seen[(i + 3) * b + j - 1] += code(i, j, 0, 0);
  VERIFY(SIGNED, (i + 3) * b + j - 1, code(i, j, 0, 0));

#define TRIANGLE                                                               \
  for (int i = 0; i < b; i++)                                                  \
    for (int j = i; j < b; j++)
#pragma omp target teams distribute parallel for collapse(2) GRID
  TRIANGLE seen[i * b + j] += code(i, j, 0, 0);
  VERIFY(TRIANGLE, i * b + j, code(i, j, 0, 0));
}

int main(void) {
  nests(7, 13, 11, 2, 5);
  nests(3, 50, 8, 1, 50);
  nests(40, 1, 1, 3, 1);
  nests(1, 33, 37, 5, 64);
  nests(0, 5, 5, 2, 32);
  nests(5, 0, 5, 2, 32);
  nests(5, 5, -2, 2, 32);
  return ok();
}
