// Shuffles, votes and the active mask, in warps of 32 and 64, and a block that
// waits for a later one.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// REQUIRES: simulator
// RUN: %sim build -o %t -O2 -foffload-lto -fopenmp-extensions %s
// RUN: %sim run --order all %t 32
// RUN: %sim run --order all --warp-size 64 %t 64

#include "../../programs/check.h"
#include <assert.h>

static void exercise(int width, volatile int *flag) {
#ifdef __NVPTX__
  int me = __nvvm_read_ptx_sreg_tid_x(), lane = me % width, last = width - 1;
  assert(__nvvm_shfl_sync_down_i32(-1, me, 5, last) ==
         (lane + 5 < width ? me + 5 : me));
  assert(__nvvm_shfl_sync_up_i32(-1, me, 2, 0) == (me % 32 >= 2 ? me - 2 : me));
  assert(__nvvm_shfl_sync_bfly_i32(-1, me, width / 2, last) ==
         (me ^ width / 2));
  assert(__nvvm_shfl_sync_idx_i32(-1, me, 3, 24 << 8 | 31) == me / 8 * 8 + 3);
  assert(__nvvm_vote_ballot_sync(-1, me % 2) == 0xaaaaaaaa);
  assert(__nvvm_bar0_popc(me < 70) == 70);
  if (me % 4 == 0)
    assert(__nvvm_activemask() == 0x11111111);
  if (__nvvm_read_ptx_sreg_ctaid_x() == 7)
    *flag = 1;
  while (!*flag) {
  }
#endif
}

int main(int argc, char **argv) {
  int width = size(argc, argv, 32), flag = 0;
#pragma omp target teams ompx_bare num_teams(8) thread_limit(128) map(flag)
  exercise(width, &flag);
  CHECK(flag == 1);
  return ok();
}
