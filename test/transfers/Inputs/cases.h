// Each case is announced in the runtime's log, so that its copies count apart.
#pragma once
#include "check.h"
#include <omp.h>

#define NOINLINE __attribute__((noinline))
#define RUN(name) (fputs("case " #name "\n", stderr), name())

enum { N = 256 };
static volatile int Size = N;

// a[i] is i.
static inline int *ramp(int n) {
  int *a = NEW(int, n);
  for (int i = 0; i < n; i++)
    a[i] = i;
  return a;
}
