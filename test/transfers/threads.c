// Other threads see each kernel's results when they would without the plugin.
// RUN: %build %s -o %t && %count %t | FileCheck %s
// RUN: %build %s -o %t -DPTHREADS && %count %t | FileCheck %s
// RUN: %build -c %s -o %t.o -DPTHREADS -Dpthread_create=start
// RUN: clang -c %S/Inputs/start.c -o %t.start.o
// RUN: %stock %t.o %t.start.o -o %t && %count %t | FileCheck %s
// RUN: clang -shared -fPIC %S/Inputs/start.c -o %t.so
// RUN: %stock %t.o %t.so -o %t && %count %t | FileCheck %s

#include "cases.h"
#include <pthread.h>
#include <sched.h>

static int *Shared;
static _Atomic int Turn;

static void await(int turn) {
  while (Turn != turn)
    sched_yield();
}

static void *watch(void *unused) {
  for (int step = 0; step < 4; step++) {
    await(2 * step + 1);
    CHECK(Shared[0]++ == 2 * step + 1);
    Turn++;
  }
  return unused;
}

static void *launch(void *unused) {
  int n = Size, *a = Shared;
  for (int step = 0; step < 4; step++) {
#pragma omp target map(a[ : n])
    a[0]++;
    Turn++;
    await(2 * step + 2);
  }
  return unused;
}

static void together(void *(*first)(void *), void *(*second)(void *)) {
#ifdef PTHREADS
  pthread_t other;
  CHECK(!pthread_create(&other, NULL, second, NULL));
  first(NULL);
  pthread_join(other, NULL);
#else
#pragma omp parallel num_threads(2)
  (omp_get_thread_num() ? second : first)(NULL);
#endif
}

// CHECK: handOver: 4 in, 4 out
NOINLINE static void handOver(void) {
  Shared = ramp(Size);
  together(launch, watch);
  CHECK(Shared[0] == 8);
}

// On this target, a kernel can wait for the host.
static void *readSlowly(void *unused) {
  int n = Size, *a = Shared, seen;
  size_t turn = (size_t)&Turn;
#pragma omp target map(a[ : n]) map(from : seen)
  {
    *(_Atomic int *)turn = 1;
    while (*(_Atomic int *)turn != 2)
      ;
    seen = a[1];
  }
  CHECK(seen == 1);
  return unused;
}

static void *writeMeanwhile(void *unused) {
  int n = Size, *a = Shared;
  await(1);
#pragma omp target map(a[ : n])
  a[2] = 20;
  Turn = 2;
  return unused;
}

// The kernel that only reads ends last, so it copies back for both.
// CHECK: lastCopiesBack: 1 in, 1 out
NOINLINE static void lastCopiesBack(void) {
  Shared = ramp(Size);
  Turn = 0;
  together(readSlowly, writeMeanwhile);
  CHECK(Shared[2] == 20);
}

static void *iterate(void *unused) {
  int n = Size, *own = ramp(n), *table = Shared;
  for (int step = 0; step < 50; step++) {
#pragma omp target map(own[ : n]) map(to : table[ : n])
    for (int i = 0; i < n; i++)
      own[i] += table[i];
  }
  CHECK(own[n - 1] == 51 * (n - 1));
  return unused;
}

// CHECK: ownLoops: {{[0-9]+}} in, 2 out
NOINLINE static void ownLoops(void) {
  Shared = ramp(Size);
  together(iterate, iterate);
}

// CHECK: left mapped: 0
// CHECK: OK
int main(void) {
  RUN(handOver), RUN(lastCopiesBack), RUN(ownLoops);
  return ok();
}
