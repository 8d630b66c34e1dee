// Regions merge among C++'s objects, and exceptions pass around the new one.
// RUN: %build --driver-mode=g++ -g -fverify-intermediate-code \
// RUN:   -Rpass=slip-merge -Rpass-missed=slip-merge -fno-caret-diagnostics %s -o %t 2>&1 | FileCheck %s
// RUN: env OMP_WAIT_POLICY=passive OMP_NUM_THREADS=1 %t
// RUN: env OMP_WAIT_POLICY=passive OMP_NUM_THREADS=2 %t
// RUN: env OMP_WAIT_POLICY=passive OMP_NUM_THREADS=5 %t

#include "check.h"
#include <vector>

constexpr int N = 61;

static void addMirrored(std::vector<long> &To, const std::vector<long> &From) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 3 parallel regions at every step of a loop
#pragma omp parallel for
  for (int I = 0; I < N; ++I)
    To[I] = From[N - 1 - I] + 1;
}

[[gnu::noinline]] void leaveByThrow(int Steps, long Limit) {
  std::vector<long> A(N), B(N);
  long Spare[N] = {};
  for (int Step = 0; Step < Steps; ++Step) {
    addMirrored(B, A);
    addMirrored(A, B);
    // Needs no barrier, and so pays for one around the test below.
#pragma omp parallel for
    for (int I = 0; I < N; ++I)
      Spare[I] += 1;
    if (A[3] > Limit)
      throw A[N - 1] + Step;
  }
}

[[gnu::noinline]] void check(long Value) {
  if (Value == 4)
    throw +Value;
}

[[gnu::noinline]] void throwInLoop(int Steps) {
  std::vector<long> A(N);
  for (int Step = 0; Step < Steps; ++Step) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} calls 'check(long)'{{.*}} [RegionInLoop]
#pragma omp parallel for
    for (int I = 0; I < N; ++I)
      A[I] += 1;
    check(A[N - 1]);
  }
}

template <typename Action> static long catchValue(Action Run) {
  try {
    Run();
  } catch (long Value) {
    return Value;
  }
  return -1;
}

int main() {
  CHECK(catchValue([] { leaveByThrow(3, 9); }) == -1);
  CHECK(catchValue([] { leaveByThrow(20, 9); }) == 14);
  CHECK(catchValue([] { throwInLoop(20); }) == 4);
  return ok();
}
