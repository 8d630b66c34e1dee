// A solver whose buffers stay on the device between its kernels.
#include "../check.h"

__attribute__((noinline)) static void halve(int n, int *from, int *to,
                                            int *floor) {
#pragma omp target teams distribute parallel for map(from[ : n], to[ : n],     \
                                                         floor[ : n])
  for (int i = 0; i < n; i++)
    to[i] = floor[i] + (from[i] - floor[i]) / 2;
}

int main(int argc, char **argv) {
  int n = 99 + argc, steps = 0;
  int *u = NEW(int, n), *next = NEW(int, n), *floor = NEW(int, n);
  for (int i = 0; i < n; i++)
    u[i] = 16 + (floor[i] = i);
  for (int change = 1; change; steps++) {
    halve(n, u, next, floor);
    change = 0;
#pragma omp target teams distribute parallel for map(to : u[ : n], next[ : n]) \
    reduction(+ : change)
    for (int i = 0; i < n; i++)
      change += u[i] - next[i];
    int *old = u;
    u = next, next = old;
    if (steps == 1) {
      CHECK(u[5] == 9);
      u[5] = 5 + 32;
    }
  }
  CHECK(steps == 9);
  for (int i = 0; i < n; i++)
    CHECK(u[i] == i && next[i] == i);
  return ok();
}
