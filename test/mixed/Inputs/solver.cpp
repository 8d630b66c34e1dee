#include "../../programs/check.h"

struct Rule {
  int divisor, offset;
};

static void relax(Rule rule, int n, int *from, int *floor, int *to) {
#pragma omp target teams distribute parallel for firstprivate(rule)            \
    map(from[ : n], floor[ : n], to[ : n])
  for (int i = 0; i < n; i++)
    to[i] = floor[i] + (from[i] - floor[i]) / rule.divisor + rule.offset;
}

// The sum is the caller's, so only a run-time check finds it absent.
__attribute__((noinline)) void compare(int n, int *a, int *b, long &sum) {
#pragma omp target teams distribute parallel for map(a[ : n], b[ : n])         \
    reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += a[i] - b[i];
}

int main(int argc, char **) {
  int n = 2499 + argc, steps = 0;
  int *u = NEW(int, n), *next = NEW(int, n), *floor = NEW(int, n);
  for (int i = 0; i < n; i++)
    u[i] = 16 + (floor[i] = i);
  for (long change = 1; change; steps++) {
    relax({1 + argc, 0}, n, u, floor, next);
    change = 0;
    compare(n, u, next, change);
    int *old = u;
    u = next, next = old;
  }
  CHECK(steps == 6);
  for (int i = 0; i < n; i++)
    CHECK(u[i] == i && next[i] == i);
  return ok();
}
