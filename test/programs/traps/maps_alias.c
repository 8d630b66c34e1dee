// `in` is only read, yet dropping its copy back loses what was written through
// `out`.
#include "../check.h"
__attribute__((noinline)) void both_mapped(int n, int *in, int *out) {
#pragma omp target teams distribute parallel for map(in[ : n], out[ : n])
  for (int i = 0; i < n; i++)
    out[i] = in[i] + 1;
}
__attribute__((noinline)) void out_points_into_in(int n, int *in, int *out) {
#pragma omp target teams distribute parallel for map(in[ : n])
  for (int i = 0; i < n / 2; i++)
    out[i] = in[i] + 10;
}
int main(void) {
  int n = 200, *a = NEW(int, n);
  both_mapped(n, a, a);
  for (int i = 0; i < n; i++)
    CHECK(a[i] == 1);
  out_points_into_in(n, a, a + n / 2);
  for (int i = 0; i < n; i++)
    CHECK(a[i] == (i < n / 2 ? 1 : 11));
  return ok();
}
