// With unified shared memory nothing is copied, unless a map says `close`.
// RUN: %build %s -o %t && %count %t | FileCheck %s
// CHECK: all: 3 in, 3 out
// CHECK: left mapped: 0
// CHECK: OK

#include "cases.h"
#pragma omp requires unified_shared_memory

int main(void) {
  int n = Size, *a = ramp(n), **indirect = &a;
  for (int step = 0; step < 3; step++) {
#pragma omp target map(a[ : n])
    a[0]++;
#pragma omp target
    indirect[0][0]++;
#pragma omp target map(close, tofrom : a[ : n])
    a[0]++;
    CHECK(a[0] == 3 * step + 3);
  }
  return ok();
}
