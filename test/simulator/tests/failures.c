// What would hang, fault or silently stay on the host fails with a reason.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// REQUIRES: simulator
// RUN: %sim build -o %t -O2 -foffload-lto %s
//
// RUN: not %sim run %t barriers 2>&1 | FileCheck %s --check-prefix=BARRIERS
// BARRIERS: error: deadlock in block 0 of {{.*}}: every thread waits, 32 at barrier 1, 32 at barrier 2
// RUN: not %sim run %t spin 2>&1 | FileCheck %s --check-prefix=SPIN
// SPIN: error: deadlock: spinning on memory that nobody changes in thread 0 of block 0
// RUN: not %sim run %t fallback 2>&1 | FileCheck %s --check-prefix=FALLBACK
// FALLBACK: OK
// FALLBACK: error: order forward: no kernel ran on the simulated device
// RUN: not %sim run %t pointer 2>&1 | FileCheck %s --check-prefix=POINTER
// POINTER: error: access to 0x{{.*}}, which is not device memory
// RUN: %sim run --unified-memory %t pointer
// RUN: not %sim run %t assert 2>&1 | FileCheck %s --check-prefix=ASSERT
// ASSERT: Assertion {{.*}}flag{{.*}} failed
// ASSERT: error: trap in thread
//
// RUN: not %sim build -o %t.smid -O2 -DSMID %s 2>&1 | FileCheck %s --check-prefix=SMID
// SMID: error: the simulator does not support llvm.nvvm.read.ptx.sreg.smid, used in
// RUN: not %sim run %t.smid 2>&1 | FileCheck %s --check-prefix=UNBUILT
// UNBUILT: error: {{.*}} was not made by slip-sim build

#include "../../programs/check.h"
#include <assert.h>
#include <omp.h>
#include <string.h>

static void barrier(int id) {
#ifdef __NVPTX__
  __nvvm_barrier_sync(id);
#ifdef SMID
  __nvvm_barrier_sync(__nvvm_read_ptx_sreg_smid());
#endif
#endif
}

int main(int argc, char **argv) {
  int flag = 0, *unmapped = &flag;
  if (!strcmp(argv[1], "barriers")) {
#pragma omp target parallel num_threads(64) thread_limit(64)
    barrier(1 + omp_get_thread_num() / 32);
  } else if (!strcmp(argv[1], "spin")) {
#pragma omp target map(flag)
    while (!*(volatile int *)&flag) {
    }
  } else if (!strcmp(argv[1], "pointer")) {
#pragma omp target is_device_ptr(unmapped)
    *unmapped = 1;
  } else {
#pragma omp target if (!strcmp(argv[1], "assert"))
    assert(flag || omp_is_initial_device());
  }
  return ok();
}
