// A deleted region leaves no request for threads behind.
// RUN: %build -Rpass=slip-delete %s -o %t 2>&1 | grep -F '[DeletedRegion]' | count 1
// RUN: env OMP_WAIT_POLICY=passive OMP_NUM_THREADS=1 %t
// RUN: env OMP_WAIT_POLICY=passive OMP_NUM_THREADS=2 %t
// RUN: env OMP_WAIT_POLICY=passive OMP_NUM_THREADS=5 %t

#include "check.h"
#include <omp.h>

static void checkTeam(void) {
  int Seen = 0;
#pragma omp parallel
#pragma omp atomic
  ++Seen;
  CHECK(Seen == omp_get_max_threads());
}

int main(int Argc, char **Argv) {
  omp_set_dynamic(0);
#pragma omp parallel num_threads(3) proc_bind(close)
  {
  }
  checkTeam();
  // The request comes ahead of the branch, so this region has to stay.
#pragma omp parallel num_threads(3) if (Argc)
  {
  }
  checkTeam();
  return ok();
}
