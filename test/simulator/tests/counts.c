// Exact counts for a kernel small enough to count by hand.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// REQUIRES: simulator
// RUN: %sim build -o %t -O2 -fopenmp-extensions %s
// RUN: FileCheck %s --check-prefix=IR < %t.device.ll
// RUN: %sim run --stats %t.json %t
// RUN: FileCheck %s < %t.json
// RUN: %sim run --order interleave --stats %t.json %t
// RUN: FileCheck %s < %t.json
//
// Ten instructions weigh 1 each and the division 18; there are six warps.
// IR: define {{.*}}_main_l
// IR-NEXT: @llvm.nvvm.read.ptx.sreg.tid.x()
// IR-NEXT: shl
// IR-NEXT: zext
// IR-NEXT: getelementptr
// IR-NEXT: load i32
// IR-NEXT: @llvm.nvvm.barrier0()
// IR-NEXT: udiv i32
// IR-NEXT: zext
// IR-NEXT: getelementptr
// IR-NEXT: store i32
// IR-NEXT: ret void
//
// Each block loads from 16 sectors and stores to 8. The second transfer to the
// device is libomptarget's own, of 48 bytes.
// CHECK: "totals": {
// CHECK-NEXT: "barriers": 3,
// CHECK-NEXT: "global_atomics": 0,
// CHECK-NEXT: "global_loads": 192,
// CHECK-NEXT: "global_stores": 192,
// CHECK-NEXT: "launches": 1,
// CHECK-NEXT: "sectors": 72,
// CHECK-NEXT: "threads": 192,
// CHECK-NEXT: "work": 168,
// CHECK-NEXT: "allocated_bytes": 768,
// CHECK-NEXT: "allocations": 2,
// CHECK-NEXT: "bytes_from_device": 256,
// CHECK-NEXT: "bytes_to_device": 560,
// CHECK-NEXT: "bytes_within_device": 0,
// CHECK-NEXT: "transfers_from_device": 1,
// CHECK-NEXT: "transfers_to_device": 2,
// CHECK-NEXT: "transfers_within_device": 0,
// CHECK-NEXT: "waits": 2
// CHECK: "main_l{{[0-9]+}}": {
// CHECK: "registers": {{[1-9][0-9]*}},
// CHECK-NEXT: "stack_bytes": 0,
// CHECK: "block": [
// CHECK-NEXT: 64,
// CHECK: "grid": [
// CHECK-NEXT: 3,

#include "../../programs/check.h"

static void divide(const unsigned *in, unsigned *out) {
#ifdef __NVPTX__
  unsigned me = __nvvm_read_ptx_sreg_tid_x();
  unsigned divisor = in[2 * me];
  __syncthreads();
  out[me] = 1000 / divisor;
#endif
}

int main(void) {
  unsigned in[128], out[64];
  for (int i = 0; i < 128; i++)
    in[i] = i + 1;
#pragma omp target teams ompx_bare num_teams(3) thread_limit(64) map(to : in)  \
    map(from : out)
  divide(in, out);
  for (int i = 0; i < 64; i++)
    CHECK(out[i] == 1000 / in[2 * i]);
  return ok();
}
