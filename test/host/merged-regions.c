// Each function is merged, and computes what its separate regions would.
// DEFINE: %{run} = env OMP_WAIT_POLICY=passive OMP_NUM_THREADS=1 %t \
// DEFINE:   && env OMP_WAIT_POLICY=passive OMP_NUM_THREADS=2 %t \
// DEFINE:   && env OMP_WAIT_POLICY=passive OMP_NUM_THREADS=5 %t
// DEFINE: %{build} = %build -fverify-intermediate-code \
// DEFINE:   -Rpass=slip-merge -fno-caret-diagnostics %s -o %t
// RUN: %{build} 2>&1 | FileCheck %s
// RUN: %{run}
// RUN: %{build} -O3 -g
// RUN: %{run}

#include "check.h"
#include <omp.h>

#define CASE __attribute__((noinline)) void
enum { N = 61 };

// A region that needs no barrier, and so pays for one of a sequential store.
#define SPARE_REGION                                                           \
  _Pragma("omp parallel for") for (int I = 0; I < N; ++I) Spare[I] += 1

CASE steps(int Steps) {
  long *A = NEW(long, N), *B = NEW(long, N), *C = NEW(long, N);
  for (int Step = 0; Step < Steps; ++Step) {
    // CHECK: :[[@LINE+1]]:{{.*}} 3 parallel regions at every step of a loop, with 2 new barriers
#pragma omp parallel for
    for (int I = 0; I < N; ++I)
      A[I] += 1;
#pragma omp parallel for
    for (int I = 0; I < N; ++I)
      B[I] = A[N - 1 - I] + I;
#pragma omp parallel for
    for (int I = 0; I < N; ++I)
      C[I] += B[N - 1 - I];
  }
  for (int I = 0; I < N; ++I)
    CHECK(C[I] == Steps * (Steps + 1) / 2 + Steps * (N - 1 - I));
}

// Each thread keeps its own counter and its own pair of pointers.
CASE swapped(int Steps) {
  long *From = NEW(long, N), *To = NEW(long, N);
  int Step;
  for (Step = 0; Step < Steps; ++Step) {
    // CHECK: :[[@LINE+1]]:{{.*}} 1 parallel region at every step of a loop, with 1 new barrier
#pragma omp parallel for schedule(dynamic, 3)
    for (int I = 0; I < N; ++I)
      To[I] = From[(I + 1) % N] + Step;
    long *Old = From;
    From = To;
    To = Old;
  }
  CHECK(Step == Steps);
  for (int I = 0; I < N; ++I)
    CHECK(From[I] == Steps * (Steps - 1) / 2);
}

// The loop has two exits, and one depends on a reduction.
__attribute__((noinline)) long converge(int Steps, long Goal) {
  long A[N] = {0}, Spare[N] = {0}, Sum, Total = 0;
  for (int Step = 0; Step < Steps; ++Step) {
    Sum = 0;
    // CHECK: :[[@LINE+1]]:{{.*}} 3 parallel regions at every step
#pragma omp parallel for reduction(+ : Sum)
    for (int I = 0; I < N; ++I)
      Sum += A[I];
    SPARE_REGION;
    if (Sum >= Goal)
      return -Step;
    Total += Sum;
#pragma omp parallel for
    for (int I = 0; I < N; ++I)
      A[N - 1 - I] += 1;
  }
  return Total;
}

// The primary thread alone counts, and the next region sees the count.
long Count, Seen[N];
CASE guarded(int Steps) {
  long Spare[N] = {0};
  for (int Step = 0; Step < Steps; ++Step) {
    // CHECK: :[[@LINE+1]]:{{.*}} 3 parallel regions at every step
#pragma omp parallel for
    for (int I = 0; I < N; ++I)
      Seen[I] += 1;
    SPARE_REGION;
    ++Count;
#pragma omp parallel for
    for (int I = 0; I < N; ++I)
      Seen[N - 1 - I] += Count;
  }
  for (int I = 0; I < N; ++I)
    CHECK(Count == Steps && Seen[I] == Steps + Steps * (Steps + 1) / 2);
}

// Threads may copy a variable in one loop, but must share it in the next.
CASE copiedThenShared(int Steps) {
  long *A = NEW(long, N), Spare[N] = {0}, Last = 0;
  for (int Step = 0; Step < Steps; ++Step) {
    // CHECK: :[[@LINE+1]]:{{.*}} 2 parallel regions at every step
#pragma omp parallel for
    for (int I = 0; I < N; ++I)
      A[I] += Last;
    ++Last;
#pragma omp parallel for
    for (int I = 0; I < N; ++I)
      A[I] -= Last;
  }
  for (int Step = 0; Step < Steps; ++Step) {
    // CHECK: :[[@LINE+1]]:{{.*}} 3 parallel regions at every step
#pragma omp parallel for lastprivate(Last)
    for (int I = 0; I < N; ++I)
      Last = A[I];
    SPARE_REGION;
    Last += Step;
#pragma omp parallel for
    for (int I = 0; I < N; ++I)
      A[I] += 1;
  }
  CHECK(Last == Steps - 2);
}

// One dynamic loop is still open when a thread starts the next.
CASE independent(int Steps, int Threads) {
  static long A[N], B[N];
  for (int Step = 0; Step < Steps; ++Step) {
    // CHECK: :[[@LINE+1]]:{{.*}} 2 parallel regions at every step of a loop, with 1 new barrier
#pragma omp parallel for schedule(dynamic) num_threads(Threads)
    for (int I = 0; I < N; ++I)
      A[I] += omp_get_num_threads();
#pragma omp parallel for schedule(guided) num_threads(Threads)
    for (int I = 0; I < N; ++I)
      B[I] += 2;
  }
  for (int I = 0; I < N; ++I)
    CHECK(A[I] == Steps * Threads && B[I] == 2 * Steps);
}

// Both levels of the nest go, with the locals that live in it.
CASE nest(int Steps) {
  long *A = NEW(long, N);
  for (int Outer = 0; Outer < Steps; ++Outer)
    for (int Inner = 0; Inner < Steps; ++Inner) {
      long Weight = Outer * Steps + Inner;
    // CHECK: :[[@LINE+1]]:{{.*}} at every step of a loop, with 0 new barriers
#pragma omp parallel
      {
#pragma omp for
        for (int I = 0; I < N; ++I)
          A[I] += Weight;
      }
    }
  for (int I = 0; I < N; ++I)
    CHECK(A[I] == Steps * Steps * (Steps * Steps - 1) / 2);
}

int Own;
#pragma omp threadprivate(Own)

CASE threadPrivate(void) {
  int Sum = 0, Singles = 0;
  Own = 7;
  // CHECK: :[[@LINE+1]]:{{.*}} 2 parallel regions, with 1 new barrier
#pragma omp parallel copyin(Own)
  Own += 1;
#pragma omp parallel reduction(+ : Sum)
  {
    Sum += Own;
#pragma omp single nowait
    ++Singles;
  }
  CHECK(Own == 8 && Singles == 1 && Sum == 8 * omp_get_max_threads());
}

// These stay apart, because what the first sets ends with it.
CASE controlVariable(void) {
  int Before = omp_get_max_threads(), Seen = 0;
#pragma omp parallel
  omp_set_num_threads(Before + 1);
#pragma omp parallel master
  Seen = omp_get_max_threads();
  CHECK(Seen == Before);
}

int main(void) {
  omp_set_dynamic(0);
  for (int Steps = 0; Steps < 30; Steps = 4 * Steps + 1) {
    steps(Steps);
    swapped(Steps);
    nest(Steps % 8);
    CHECK(converge(Steps, 1000 * N) == N * Steps * (Steps - 1) / 2);
  }
  CHECK(converge(20, 5 * N) == -5);
  guarded(20);
  copiedThenShared(20);
  independent(20, 3);
  threadPrivate();
  controlVariable();
  // In a nested region, each thread is the primary one of its own team.
#pragma omp parallel
  {
    swapped(5);
    CHECK(converge(20, 5 * N) == -5);
  }
  return ok();
}
