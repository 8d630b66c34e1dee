// Only one file's copy of an inline function writes its input, and the linker
// picks that. The other file's kernel must run the copy that it has described.
// RUN: %build -c %s -o %t.main.o -DMAIN
// RUN: %stock -c %s -o %t.other.o
// RUN: %stock %t.other.o %t.main.o -o %t && %count %t | FileCheck %s
// CHECK: all: 1 in, 0 out
// CHECK: host 0, device 0

#include "cases.h"

NOINLINE inline int first(int *in) {
#ifndef MAIN
  in[0]++;
#endif
  return in[0];
}

#ifdef MAIN
int main() {
  int n = Size, *in = ramp(n), seen;
#pragma omp target map(in[ : n]) map(from : seen)
  seen = first(in);
  printf("host %d, device %d\n", in[0], seen);
}
#else
void other(int n, int *in) {
#pragma omp target map(in[ : n])
  first(in);
}
#endif
