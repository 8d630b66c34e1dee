// AMD's wave operations act on the active lanes, and their misuse shows.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// REQUIRES: simulator
// RUN: %sim build --image gfx90a -o %t.64 -O2 -fopenmp-extensions %s
// RUN: %sim build --image gfx1030 -o %t.32 -O2 -fopenmp-extensions %s
// RUN: %sim run --order all %t.64 active
// RUN: %sim run --order all %t.32 active
//
// RUN: %sim run --order all %t.64 sum 64
// RUN: %sim run --order all %t.32 sum 32
// RUN: not %sim run %t.64 sum 32 | FileCheck %s --check-prefix=WRONG
// RUN: not %sim run %t.32 sum 64 | FileCheck %s --check-prefix=WRONG
//
// RUN: %sim run --order all %t.64 neighbour 1
// RUN: not %sim run %t.64 neighbour 0 | FileCheck %s --check-prefix=WRONG
//
// RUN: %sim run --order all %t.64 barrier 64
// RUN: not %sim run --order all %t.64 barrier 32 | FileCheck %s --check-prefix=WRONG
// RUN: %sim run --order all %t.64 idle 20
// WRONG: FAIL {{.*}} !wrong[

#include "../../programs/check.h"

enum { threads = 128 };

#ifdef __AMDGPU__
enum { width = __AMDGCN_WAVEFRONT_SIZE };

__attribute__((noinline)) static unsigned long active(void) {
  return __builtin_amdgcn_ballot_w64(1);
}

// Lanes that skip the branch or leave the loop wait for the others.
static int sees_active_lanes(int lane) {
  unsigned long all = -1UL >> (64 - width);
  int right = 1;
#pragma nounroll
  for (int i = 0; i <= lane; i++) {
    right &= active() == (all & -1UL << i);
    if (lane % 2)
      right &= active() == (all & -1UL << i & 0xaaaaaaaaaaaaaaaa);
  }
  return right & (active() == all);
}

// The first lane of each supposed wave adds up its threads' numbers.
static int sums_wave(int me, int supposed) {
  int lane = me % supposed, sum = me;
  for (int step = supposed / 2; step; step /= 2)
    sum += __builtin_amdgcn_ds_bpermute(4 * (lane + step), sum);
  return lane || sum == supposed * me + supposed * (supposed - 1) / 2;
}

static int reads_neighbour(int me, int synchronise, volatile int *cells) {
  cells[me] = me;
  if (synchronise)
    __builtin_amdgcn_wave_barrier();
  return cells[me ^ 1] == (me ^ 1);
}

__attribute__((noinline)) static void barrier_elsewhere(void) {
  __builtin_amdgcn_s_barrier();
}

// A wave that is split arrives twice, and so falls a barrier behind.
static int meets_from_two_places(int me, int split, volatile int *cells) {
  if (me < split)
    barrier_elsewhere();
  else
    __builtin_amdgcn_s_barrier();
  cells[me] = 1;
  __builtin_amdgcn_s_barrier();
  return cells[threads - 1 - me] == 1;
}

// A barrier does not wait for inactive lanes.
static int meets_without_idle(int me, int idle, volatile int *cells) {
  cells[me] = 1;
  if (me >= idle)
    __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_wave_barrier();
  return cells[threads - 1 - me] == 1;
}
#endif

static void exercise(char what, int number, int *cells, int *wrong) {
#ifdef __AMDGPU__
  int me = __builtin_amdgcn_workitem_id_x();
  wrong[me] = !(what == 'a'   ? sees_active_lanes(me % width)
                : what == 's' ? sums_wave(me, number)
                : what == 'n' ? reads_neighbour(me, number, cells)
                : what == 'i' ? meets_without_idle(me, number, cells)
                              : meets_from_two_places(me, number, cells));
#endif
}

int main(int argc, char **argv) {
  char what = argv[1][0];
  int number = size(argc - 1, argv + 1, 0), cells[threads], wrong[threads];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(threads)          \
    map(from : cells, wrong) firstprivate(what, number)
  exercise(what, number, cells, wrong);
  for (int i = 0; i < threads; i++)
    CHECK(!wrong[i]);
  return ok();
}
