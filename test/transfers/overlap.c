// A copy that runs beside the host's loops sends what it would have sent.
// DEFINE: %{defer} = %build -fplugin=%plugin -Xclang -mllvm -Xclang '-slipstream=hide-latency;latency-threshold=4'
// RUN: clang -O1 -shared -fPIC %S/Inputs/late-threads.c -o %t.so
// RUN: %{defer} %s -o %t && env LD_PRELOAD=%t.so timeout 20 %t 2>&1 | FileCheck %s --match-full-lines
// RUN: env LD_PRELOAD=%t.so NO_THREADS=1 timeout 20 %t | grep -x OK
// RUN: env KMP_DEVICE_THREAD_LIMIT=1 timeout 20 %t | grep -x OK
// RUN: env OMP_TARGET_OFFLOAD=disabled timeout 20 %t host | grep -x OK
// RUN: %count %t | FileCheck %s --check-prefix=COPIES

// No copy is deferred under a tool, or in a program with threads of its own.
// RUN: echo 'void *ompt_start_tool(void) { return 0; }' | clang -shared -fPIC -xc - -o %t.tool.so
// RUN: env LD_PRELOAD=%t.so:%t.tool.so timeout 20 %t 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %{defer} %s -o %t.threads -Wl,--undefined=pthread_create
// RUN: env LD_PRELOAD=%t.so timeout 20 %t.threads 2>&1 | FileCheck %s --check-prefix=NONE
// NONE-NOT: thread
// NONE: OK

// The other passes do not take the new thread for one of the program's.
// COPIES: narrowed: 1 in, 0 out

#include "cases.h"
#include <sys/wait.h>
#include <unistd.h>

static volatile int Length = 4096;
#define FILL(b, n)                                                             \
  for (int i = 0; i < (n); i++)                                                \
  (b)[i] = ~i

// Checks that the device has a ramp, and unmaps it.
NOINLINE static void expectRamp(int *a, int n) {
  int wrong = 0;
#pragma omp target teams distribute parallel for reduction(+ : wrong)
  for (int i = 0; i < n; i++)
    wrong += a[i] != i;
  CHECK(wrong == 0);
#pragma omp target exit data map(release : a[ : n])
  CHECK(!omp_target_is_present(a, omp_get_default_device()));
}

NOINLINE static void enterAndFill(int *a, int n, int *b, int count) {
#pragma omp target enter data map(to : a[ : n])
  FILL(b, count);
}

// CHECK: case apart
// CHECK-NEXT: thread
static void apart(void) {
  int n = Length, *a = ramp(n), *b = ramp(n);
  enterAndFill(a, n, b, n);
  expectRamp(a, n);
  enterAndFill(b, 0, a, 0);
}

// CHECK-NEXT: case overlapping
// CHECK-COUNT-4: thread
static void overlapping(void) {
  int n = Length, starts[] = {1, n, 2 * n - 1};
  for (int k = 0; k < 4; k++) {
    int *all = NEW(int, 3 * n), *a = all + n;
    for (int i = 0; i < n; i++)
      a[i] = i;
    enterAndFill(a, n, all + starts[k % 3], k < 3 ? n : 0);
    expectRamp(a, n);
  }
}

// CHECK-NEXT: case notWorthIt
static void notWorthIt(void) {
  int n = Length, *a = ramp(n), *b = ramp(n);
  enterAndFill(a, N, b, n);
  expectRamp(a, N);
#pragma omp target enter data map(to : a[ : n])
  enterAndFill(a, n, b, n);
#pragma omp target exit data map(release : a[ : n])
  expectRamp(a, n);
}

// Each chunk crosses while the next is computed.
// CHECK-NEXT: case chunks
// CHECK-COUNT-3: thread
NOINLINE static void chunks(void) {
  long n = Length;
  int *a = ramp(4 * n);
  FILL(a + n, 3 * n);
#pragma omp target enter data map(alloc : a[ : 4 * n])
  for (long k = 0; k < 3; k++) {
#pragma omp target update to(a[k * n : n])
    for (long i = (k + 1) * n; i < (k + 2) * n; i++)
      a[i] = i;
  }
  expectRamp(a, 3 * n);
}

int *Global;

NOINLINE static void attachAndFill(int n, int **slots, int count) {
#pragma omp target enter data map(to : Global[ : n])
  for (int i = 0; i < count; i++)
    slots[i] = (int *)(long)i;
}

// The runtime reads the pointer too.
// CHECK-NEXT: case pointer
// CHECK-NEXT: thread
static void pointer(void) {
  int n = Length, *a = Global = ramp(n);
  attachAndFill(n, &Global, n / Length);
  expectRamp(a, n);
}

NOINLINE static void fillAndFree(int *a, int n, int *b, int *dead) {
#pragma omp target enter data map(to : a[ : n])
  free(dead);
  FILL(b, n);
}

// CHECK-NEXT: case freed
// CHECK-NEXT: thread
static void freed(void) {
  int n = Length, *b = ramp(n), *a = ramp(n), *volatile address = a;
  fillAndFree(a, n, b, a);
  expectRamp(address, n);
}

NOINLINE static int searchInRegion(int *a, int n, int *b, int wanted) {
  int found = -1;
#pragma omp target data map(a[ : n])
  {
    for (int i = 0; i < n && found < 0; i++)
      if (b[i] == wanted)
        found = i;
    if (found > 0) {
#pragma omp target
      a[1] += found;
    }
  }
  return found;
}

// CHECK-NEXT: case region
// CHECK-COUNT-2: thread
static void region(void) {
  int n = Length, *a = ramp(n);
  CHECK(searchInRegion(a, n, a, 5) == 5 && a[1] == 6);
  CHECK(searchInRegion(a, n, a, n) == -1 && a[1] == 6);
}

// CHECK-NEXT: case otherDevices
// CHECK-NEXT: thread
static void otherDevices(void) {
  int n = Length, *a = ramp(n), *b = ramp(n);
  omp_set_default_device(1);
  enterAndFill(a, n, b, n);
  CHECK(omp_target_is_present(a, 1) && !omp_target_is_present(a, 0));
  expectRamp(a, n);
  omp_set_default_device(omp_get_initial_device());
  enterAndFill(a, n, b, n);
  omp_set_default_device(0);
}

// CHECK-NEXT: case inParallel
static void inParallel(void) {
  int n = Length, *a[] = {ramp(n), ramp(n)};
#pragma omp parallel for num_threads(2)
  for (int k = 0; k < 2; k++)
    enterAndFill(a[k], n, ramp(n), n);
  expectRamp(a[0], n);
  expectRamp(a[1], n);
}

// CHECK-NEXT: case forked
static void forked(void) {
  int status = -1;
  if (fork() == 0) {
    alarm(10);
    exit(0);
  }
  CHECK(wait(&status) > 0 && status == 0);
}

// CHECK-NEXT: case narrowed
NOINLINE static void narrowed(void) {
  int n = Length, *a = ramp(n), last = 0;
#pragma omp target map(a[ : n], last)
  last = a[n - 1];
  CHECK(last == n - 1);
}

// CHECK-NEXT: OK
int main(int argc, char **argv) {
  if (argc > 1) {
    RUN(region);
    return ok();
  }
  RUN(apart);
  RUN(overlapping);
  RUN(notWorthIt);
  RUN(chunks);
  RUN(pointer);
  RUN(freed);
  RUN(region);
  RUN(otherDevices);
  RUN(inParallel);
  RUN(forked);
  RUN(narrowed);
  return ok();
}
