// One launch copies only what its kernel has a use for.
// RUN: %build %s -o %t && %count %t | FileCheck %s
// RUN: %build %s -o %t -fplugin=%plugin -Xclang -mllvm -Xclang -slipstream=no-narrow-maps
// RUN: %count %t | FileCheck %s --check-prefix=OFF
// OFF: add: 4 in, 4 out

#include "cases.h"

NOINLINE static void sum(int n, int count, int *a, int *b, int *c, int *spare) {
#pragma omp target teams distribute parallel for map(a[ : n], b[ : n],         \
                                                         c[ : n], spare[ : n])
  for (int i = 0; i < count; i++)
    c[i] = a[i] + b[i];
}

// CHECK: add: 2 in, 1 out
NOINLINE static void add(void) {
  int n = Size, *c = ramp(n);
  sum(n, n, ramp(n), ramp(n), c, ramp(n));
  CHECK(c[0] == 0 && c[n - 1] == 2 * (n - 1));
}

// CHECK: allButOne: 3 in, 1 out
NOINLINE static void allButOne(void) {
  int n = Size, *c = ramp(n);
  sum(n, n - 1, ramp(n), ramp(n), c, ramp(n));
  CHECK(c[n - 2] == 2 * (n - 2) && c[n - 1] == n - 1);
}

// CHECK: noTrips: 3 in, 1 out
NOINLINE static void noTrips(void) {
  int n = Size, *c = ramp(n);
  sum(n, -1, ramp(n), ramp(n), c, ramp(n));
  CHECK(c[7] == 7);
}

// Sections that overlap keep both copies, and the other is still narrowed.
// CHECK: inPlace: 2 in, 1 out
NOINLINE static void inPlace(void) {
  int n = Size, *a = ramp(n);
  sum(n, n, a, ramp(n), a, a);
  CHECK(a[7] == 14);
}

// CHECK: neighbours: 2 in, 1 out
NOINLINE static void neighbours(void) {
  int n = Size, *a = ramp(4 * n);
  sum(n, n, a, a + n, a + 2 * n, a + 3 * n);
  CHECK(a[2 * n] == n && a[3 * n] == 3 * n);
}

// The kernel fills from the pointer on, not from the section's start.
// CHECK: offset: 1 in, 1 out
NOINLINE static void offset(void) {
  int n = Size, *a = ramp(2 * n), *middle = a + 8;
#pragma omp target teams distribute parallel for map(middle[-8 : n + 8])
  for (int i = 0; i < n; i++)
    middle[i] = 0;
  CHECK(a[7] == 7 && a[8] == 0);
}

// The kernel never names `a`, but reaches it.
// CHECK: reached: 1 in, 1 out
NOINLINE static void reached(void) {
  int n = Size, *a = ramp(n), *inner = a + 1;
#pragma omp target map(a[ : n])
  inner[0] += 10;
  CHECK(a[1] == 11);
  struct {
    int *data;
  } box = {a};
#pragma omp target map(box, box.data[ : n])
  box.data[2] += 10;
  CHECK(a[2] == 12);
  int **rows = &a;
#pragma omp target map(rows[ : 1], rows[0][ : n])
  rows[0][3] += 10;
  CHECK(a[3] == 13);
}

int *Global;
#pragma omp declare target to(Global)

// CHECK: attached: 1 in, 1 out
NOINLINE static void attached(void) {
  int n = Size;
  Global = ramp(n);
#pragma omp target map(Global[ : n])
  Global[4] += 10;
  CHECK(Global[4] == 14);
}

// `always` is how a program fetches what an earlier kernel wrote.
// CHECK: always: 1 in, 1 out
NOINLINE static void always(void) {
  int n = Size, *a = ramp(n), seen;
#pragma omp target data map(to : a[ : n])
  {
#pragma omp target
    a[5] = 50;
#pragma omp target map(always, from : a[ : n]) map(from : seen)
    seen = a[5];
  }
  CHECK(a[5] == 50 && seen == 50);
}

// The host's copy of the region only reads.
// CHECK: deviceOnly: 1 in, 1 out
#pragma omp declare target
static int onDevice(int *a) { return a[0] = 9; }
#pragma omp declare variant(onDevice) match(device = {kind(nohost)})
static int peek(int *a) { return a[0]; }
#pragma omp end declare target
NOINLINE static void deviceOnly(void) {
  int n = Size, *a = ramp(n), seen;
#pragma omp target map(a[ : n]) map(from : seen)
  seen = peek(a);
  CHECK(a[0] == 9 && seen == 9);
}

// CHECK: OK
int main(void) {
  RUN(add), RUN(allButOne), RUN(noTrips), RUN(inPlace), RUN(neighbours);
  RUN(offset), RUN(reached), RUN(attached), RUN(always), RUN(deviceOnly);
  return ok();
}
