// clang 19 gives `lastprivate(conditional:)` no code on a GPU, so that stock
// copies out whatever the last iteration's thread holds.
#include "../check.h"

enum { N = 1000 };
static int A[N];

static void find(int n, int threads, int wanted) {
  int where = -1, last = -1, k = -1;
  double half = -1;
#pragma omp target parallel for num_threads(threads) map(where, half, last, k) \
    lastprivate(conditional : where, half) lastprivate(last, k)
  for (k = 0; k < n; k++) {
    last = k;
    if (A[k] == wanted)
      where = k;
    if (A[k] == wanted + 1)
      half = k / 2.0;
  }
  int expected = -1;
  double expected_half = -1;
  for (int i = 0; i < n; i++) {
    expected = A[i] == wanted ? i : expected;
    expected_half = A[i] == wanted + 1 ? i / 2.0 : expected_half;
  }
  CHECK(where == expected && half == expected_half);
  CHECK(last == n - 1 && k == n);
}

static void in_rows(void) {
  char found[20];
#pragma omp target teams distribute map(from : found)
  for (int row = 0; row < 20; row++) {
    char where = -1;
#pragma omp parallel for schedule(dynamic, 3) lastprivate(conditional : where)
    for (int k = 0; k < 50; k++)
      if (k % 17 == row)
        where = (char)k;
    found[row] = where;
  }
  for (int row = 0; row < 20; row++)
    CHECK(found[row] == (row < 16 ? row + 34 : row == 16 ? 33 : -1));
}

int main(void) {
  for (int i = 0; i < N; i++)
    A[i] = i * 7 % 300;
  find(N, 128, 21);
  find(N, 45, 299);
  find(40, 1, 14);
  in_rows();
  return ok();
}
