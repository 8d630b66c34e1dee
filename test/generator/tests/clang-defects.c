// What fails in the seeds 9987, 8295, 9818, 20382 and 21124: clang takes a
// variable that the runtime allocates for its own private copy in a `simd`
// reduction. The IR is wrong before any pass sees it, so this has no plugin.
//
// REQUIRES: simulator
// RUN: clang %s -o %t.serial
// RUN: %t.serial | FileCheck %s --check-prefix=SCALAR
// RUN: %t.serial section | FileCheck %s --check-prefix=SECTION
// SCALAR: last is 1
// SECTION: cell is 4
//
// RUN: %sim build --image sm_90 -O2 %s -o %t
// RUN: %sim run %t | FileCheck %s --check-prefix=DEFECT
// DEFECT: last is 0
// RUN: not %sim run %t section

#include <stdio.h>
#include <stdlib.h>

static int reduce_last_value(void) {
  unsigned last = 7;
#pragma omp target teams distribute simd map(last) lastprivate(last)
  for (int i = 0; i < 99; i++) {
    last = 1;
#pragma omp simd reduction(max : last)
    for (int j = 0; j < 2; j++) {
    }
  }
  return printf("last is %u\n", last) < 0;
}

static int reduce_section(void) {
  long *cells = calloc(300, sizeof(long));
#pragma omp target map(cells[ : 300])
  {
#pragma omp simd reduction(+ : cells[ : 300])
    for (int j = 0; j < 2; j++)
      cells[1] += 2;
#pragma omp parallel for
    for (int j = 2; j < 4; j++)
      cells[j] = 1;
  }
  long cell = cells[1];
  free(cells);
  printf("cell is %ld\n", cell);
  return cell != 4;
}

int main(int argc, char **argv) {
  return argc > 1 ? reduce_section() : reduce_last_value();
}
