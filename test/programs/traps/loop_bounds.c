// Empty, descending, offset and triangular iteration spaces, and lastprivate.
#include "../check.h"
__attribute__((noinline)) long visit(long from, long to, long step,
                                     int columns) {
  long sum = 0;
#pragma omp target teams distribute parallel for collapse(2) reduction(+ : sum)
  for (long i = from; i > to; i -= step)
    for (int j = 0; j < columns; j++)
      sum += (i - to) * (j + 1);
  return sum;
}
int main(void) {
  long base = 1L << 40;
  CHECK(visit(0, 5, 1, 3) == 0);
  CHECK(visit(5, 0, 1, -3) == 0);
  CHECK(visit(base + 10, base, 3, 2) == 66);
  CHECK(visit(-1, -301, 1, 1) == 45150);

  int cells = 0, n = 37, last = -1;
#pragma omp target teams distribute parallel for collapse(2)                   \
    reduction(+ : cells)
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      cells++;
  CHECK(cells == n * (n + 1) / 2);

#pragma omp target parallel for lastprivate(last) map(last)
  for (int i = 0; i < 1000; i += 7)
    last = i;
  CHECK(last == 994);
  return ok();
}
