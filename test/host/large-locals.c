// Locals that take turns on the stack must go on doing so.
// RUN: %build %s -o %t && bash -c 'ulimit -s 8192 && %t' | grep -x OK
#include <stdio.h>

enum { N = 600000 };

static double first(void) {
  double t[N];
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    t[i] = i;
  return t[7];
}

static double second(void) {
  double u[N];
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    u[i] = 2 * i;
  return u[7];
}

int main(void) { puts(first() + second() == 21 ? "OK" : "WRONG"); }
