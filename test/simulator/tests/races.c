// Each race shows in the orders that should expose it, and only in those.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// REQUIRES: simulator
// RUN: %sim build -o %t -O2 -foffload-lto %s
// RUN: not %sim run --order all %t threads 2>&1 | FileCheck %s --check-prefix=LOST
// RUN: not %sim run --order all %t teams 2>&1 | FileCheck %s --check-prefix=LOST
// LOST-NOT: error:
// LOST: error: order interleave: the program exited with status 1
//
// RUN: not %sim run --order all %t no-barrier 2>&1 | FileCheck %s --check-prefix=BARRIER
// BARRIER-NOT: error: order forward
// BARRIER: error: order reverse: the program exited with status 1
// BARRIER: error: order shuffle
// RUN: %sim run --order all %t barrier

#include "../../programs/check.h"
#include <omp.h>
#include <string.h>

static void count_without_atomic(int teams, int threads) {
  int sum = 0;
#pragma omp target teams num_teams(teams) thread_limit(threads) map(sum)
#pragma omp parallel
  ++sum;
  CHECK(sum == teams * threads);
}

static void read_left_neighbour(int synchronise) {
  int cells[64], seen[64];
#pragma omp target parallel num_threads(64) map(alloc : cells) map(from : seen)
  {
    int me = omp_get_thread_num();
    cells[me] = me;
    if (synchronise) {
#pragma omp barrier
    }
    seen[me] = me ? cells[me - 1] : -1;
  }
  for (int i = 0; i < 64; i++)
    CHECK(seen[i] == i - 1);
}

int main(int argc, char **argv) {
  if (!strcmp(argv[1], "threads"))
    count_without_atomic(1, 64);
  else if (!strcmp(argv[1], "teams"))
    count_without_atomic(16, 1);
  else
    read_left_neighbour(!strcmp(argv[1], "barrier"));
  return ok();
}
