// What fails in the seeds 20037 and 20903, which have `no-lower-kernels`. In an
// unsigned loop, the runtime's test for the last iteration wraps around, and
// also picks a thread or a team that has none, unless their number is a power
// of two. Lowered kernels are right.
//
// REQUIRES: simulator
// RUN: %sim build --image sm_90 -Os -foffload-lto %s -o %t.stock
// RUN: %sim run %t.stock | not grep 'linear is 162\|last is 14'
// RUN: %sim build --image sm_90 -Os -fpass-plugin=%plugin %s -o %t
// RUN: %sim run --order all %t | FileCheck %s
// CHECK-COUNT-4: linear is 162{{[[:space:]]}}last is 14

#include <stdio.h>

int main(void) {
  volatile unsigned hidden = 31;
  unsigned count = hidden, linear = 7;
  unsigned long last = 1;
#pragma omp target parallel map(linear) num_threads(count + 129)
#pragma omp for linear(linear : 5)
  for (unsigned long i = 0; i < count; i++)
    linear += 5;
  printf("linear is %u\n", linear);

#pragma omp target teams map(last) num_teams(3)
#pragma omp distribute dist_schedule(static, 128) lastprivate(last)
  for (unsigned i = 0; i < count - 16; i += 7) {
    last = i;
#pragma omp parallel for reduction(& : last)
    for (unsigned j = 0; j < count; j++) {
    }
  }
  printf("last is %lu\n", last);
}
