// clang leaves the private copies of a distribute on the initial thread's
// stack. The workers of a kernel that stays in generic mode must reach them.
#include "../check.h"

enum { rows = 5, width = 40 };

static int next(int x) { return x + 1; }
#pragma omp declare target to(next)

__attribute__((noinline)) static void add_row(int *total) {
#pragma omp parallel for num_threads(32)
  for (int i = 0; i < width; i++)
#pragma omp atomic
    *total += 1;
}

int main(void) {
  int last = 0, scratch = 0, totals[rows];
#pragma omp target teams distribute lastprivate(last) private(scratch)         \
    map(last, totals)
  for (int row = 0; row < rows; row++) {
    int (*volatile callee)(int) = next;
    last = callee(row);
#pragma omp parallel for num_threads(64) reduction(+ : last)
    for (int i = 0; i < width; i++)
      last += i;
    scratch = last;
    add_row(&scratch);
    totals[row] = scratch;
  }
  enum { sum = width * (width - 1) / 2 };
  CHECK(last == rows + sum);
  for (int row = 0; row < rows; row++)
    CHECK(totals[row] == row + 1 + sum + width);
  return ok();
}
