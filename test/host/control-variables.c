// Forwarded values are those that the runtime would give, even if it clamps.
// RUN: %build %s -o %t.stock -O0
// RUN: %build %s -o %t -Rpass=slip 2>&1 | FileCheck %s
// RUN: %t.stock > %t.expected && %t | diff %t.expected -
// RUN: %build %s -o %t.sure -fplugin=%plugin -mllvm -slipstream=sure-threads=4 -Rpass=slip 2>&1 | FileCheck %s --check-prefixes=CHECK,SURE
// RUN: %t.sure | diff %t.expected -
// RUN: env KMP_DEVICE_THREAD_LIMIT=2 %t.stock > %t.clamped
// RUN: env KMP_DEVICE_THREAD_LIMIT=2 %t | diff %t.clamped -

#include <omp.h>
#include <stdio.h>

#define SHOW()                                                                 \
  printf("%d %d %d %d\n", omp_get_max_threads(), omp_get_dynamic(),            \
         omp_get_max_active_levels(), omp_get_default_device())

__attribute__((noinline)) static void set(int Number) {
  omp_set_num_threads(Number);
  omp_set_dynamic(Number);
  omp_set_max_active_levels(Number);
  omp_set_default_device(Number);
}

int main(void) {
  set(4);
  // CHECK-DAG: variables.c:[[#@LINE+2]]:{{.*}}omp_get_dynamic{{.*}}Forwarded
  // SURE-DAG: variables.c:[[#@LINE+1]]:{{.*}}omp_get_max_threads{{.*}}Forwarded
  SHOW();
  set(-2);
  // CHECK-DAG: variables.c:[[#@LINE+1]]:{{.*}}max_threads{{.*}}Forwarded
  SHOW();
  set(0);
  SHOW();

  // Regions and tasks have their own copies.
  set(1);
#pragma omp parallel if (0)
  set(0);
  SHOW();
  set(1);
#pragma omp task if (0)
  set(0);
  SHOW();
  set(1);
#pragma omp parallel
  set(0);
  SHOW();
}
