// AMDGPU code gets AMD's block size and ROCm's math library, and what cannot be
// simulated is named.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// REQUIRES: simulator
// DEFINE: %{build} = %sim build --image gfx90a -O2 -lm -o %t %s
// RUN: %{build} -fpass-plugin=%plugin
// RUN: %sim run %t
//
// RUN: not %{build} 2>&1 | FileCheck %s --check-prefix=RUNTIME
// RUNTIME: error: the simulator does not support llvm.amdgcn.{{.+}}, used in
// RUN: not %{build} -fpass-plugin=%plugin -DNARROW 2>&1 | FileCheck %s --check-prefix=NARROW
// NARROW: error: the simulator does not support the layout of 'ptr addrspace(3)', used in

#include "../../programs/check.h"
#include <math.h>
#include <omp.h>

static void evaluate(double x, double *y) {
#if defined(NARROW) && defined(__AMDGPU__)
  int __attribute__((address_space(3))) *volatile narrow = 0;
#endif
  y[0] = sin(x);
  y[1] = log(x);
  y[2] = acos(1 / (1 + x));
  y[3] = acosf(1 / (1 + x));
}

int main(void) {
  // The larger angles need ever later bits of 2/pi.
  double x[] = {0.5, 1e5, 1e10, 1e22, 1e150, 1e300}, y[6][4], expected[4];
  int threads;
#pragma omp target parallel for map(to : x) map(from : y, threads)
  for (int i = 0; i < 6; i++) {
    evaluate(x[i], y[i]);
    if (i == 0)
      threads = omp_get_num_threads();
  }
  CHECK(threads == 256);
  for (int i = 0; i < 6; i++) {
    evaluate(x[i], expected);
    for (int k = 0; k < 4; k++)
      CHECK(fabs(y[i][k] / expected[k] - 1) < (k < 3 ? 1e-14 : 1e-6));
  }
  return ok();
}
