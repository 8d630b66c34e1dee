// Kept buffers take at most the budget more than one launch has mapped.
// RUN: %build %s -o %t -fplugin=%plugin -Xclang -mllvm -Xclang -slipstream=resident-budget=1
// RUN: %count %t | FileCheck %s

#include "cases.h"

enum { MiB = (1 << 20) / sizeof(int) };

NOINLINE static void alternate(int n, int count) {
  int *all = NEW(int, n *count);
  for (int step = 0; step < 3 * count; step++) {
    int *a = all + step % count * n;
#pragma omp target map(a[ : n])
    a[0]++;
  }
  for (int i = 0; i < count; i++)
    CHECK(all[i * n] == 3);
}

// CHECK: fits: 2 in, 2 out, {{.*}} peak 2097152
static void fits(void) { alternate(MiB, 2); }

// CHECK: tooLarge: 6 in, 6 out, {{.*}} peak 2097152
static void tooLarge(void) { alternate(2 * MiB, 2); }

// The table has room for 64.
// CHECK: tooMany: {{.*}} peak 65536
static void tooMany(void) { alternate(Size, 70); }

// CHECK: mappedTogether: 2 in, 2 out, {{.*}} peak 4194304
NOINLINE static void mappedTogether(void) {
  int n = 2 * MiB, *a = NEW(int, n), *b = NEW(int, n);
  for (int step = 0; step < 3; step++) {
#pragma omp target map(a[ : n], b[ : n])
    a[0] += b[0];
#pragma omp target map(b[ : n])
    b[0]++;
  }
  CHECK(a[0] == 3 && b[0] == 3);
}

// CHECK: left mapped: 0
// CHECK: OK
int main(void) {
  RUN(fits), RUN(tooLarge), RUN(tooMany), RUN(mappedTogether);
  return ok();
}
