// Each case is announced in the runtime's log, so that its copies count apart.
#pragma once
#include "check.h"
#include <omp.h>

#define NOINLINE __attribute__((noinline))
#define RUN(name) run(#name, name)

// No data stays on the device across the call through a pointer.
static inline void run(const char *name, void (*volatile body)(void)) {
  fprintf(stderr, "case %s\n", name);
  body();
}

enum { N = 256 };
static volatile int Size = N;

// a[i] is i.
static inline int *ramp(int n) {
  int *a = NEW(int, n);
  for (int i = 0; i < n; i++)
    a[i] = i;
  return a;
}
