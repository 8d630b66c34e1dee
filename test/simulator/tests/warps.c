// Shuffles, votes and the active mask, and a block that waits for a later one.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// REQUIRES: simulator
// RUN: %sim build -o %t -O2 -foffload-lto -fopenmp-extensions %s
// RUN: %sim run --order all %t

#include "../../programs/check.h"
#include <assert.h>

static void exercise(volatile int *flag) {
#ifdef __NVPTX__
  int me = __nvvm_read_ptx_sreg_tid_x(), lane = me % 32;
  assert(__nvvm_shfl_sync_down_i32(-1, me, 5, 31) ==
         (lane + 5 < 32 ? me + 5 : me));
  assert(__nvvm_shfl_sync_up_i32(-1, me, 2, 0) == (lane >= 2 ? me - 2 : me));
  assert(__nvvm_shfl_sync_bfly_i32(-1, me, 16, 31) == (me ^ 16));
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

int main(void) {
  int flag = 0;
#pragma omp target teams ompx_bare num_teams(8) thread_limit(128) map(flag)
  exercise(&flag);
  CHECK(flag == 1);
  return ok();
}
