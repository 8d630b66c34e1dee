// Two files have a kernel of one name, and only one copy writes its input. The
// linker picks the first, so the other file's summary must not be trusted.
// RUN: %build -c %s -o %t.main.o -DMAIN
// RUN: %build -c %s -o %t.same.o
// RUN: %build -c %s -o %t.writes.o -DWRITES
// RUN: %stock -c %s -o %t.stock.o -DWRITES
// RUN: %stock %t.same.o %t.main.o -o %t && %count %t | FileCheck %s --check-prefix=SAME
// RUN: %stock %t.writes.o %t.main.o -o %t && %count %t | FileCheck %s --check-prefix=WRITES
// RUN: %stock %t.stock.o %t.main.o -o %t && %count %t | FileCheck %s --check-prefix=WRITES

// SAME: all: 2 in, 1 out
// SAME: input 0, output 0
// WRITES: all: 2 in, 2 out
// WRITES: input 1, output 1

#include "cases.h"

__attribute__((used)) static void accumulate(int n, int *in, int *out) {
#pragma omp target map(in[ : n], out[ : n])
  {
#ifdef WRITES
    in[0]++;
#endif
    out[0] += in[0];
  }
}

#ifdef MAIN
int main(void) {
  int *in = ramp(Size), *out = ramp(Size);
  accumulate(Size, in, out);
  printf("input %d, output %d\n", in[0], out[0]);
}
#endif
