// Buffers stay on the device from one launch to the next.
// RUN: %build %s -o %t -lstdc++ -lm && %count %t | FileCheck %s
// RUN: env OMP_TARGET_OFFLOAD=disabled %t | FileCheck %s --check-prefix=HOST
// HOST: OK

#include "cases.h"
#include <chrono>
#include <cmath>
#include <iostream>
#include <vector>

static const int Steps = 20;

NOINLINE static void advance(int n, const int *from, int *to) {
#pragma omp target teams distribute parallel for map(from[ : n], to[ : n])
  for (int i = 0; i < n; i++)
    to[i] = from[i] + 1;
}

static void bump(int n, int *a) {
#pragma omp target teams distribute parallel for map(a[ : n])
  for (int i = 0; i < n; i++)
    a[i]++;
}

// CHECK: neighbours: 1 in, 1 out
NOINLINE static void neighbours() {
  int n = Size, *a = ramp(n);
  bump(n, a);
  bump(n, a);
  CHECK(a[3] == 5);
}

// CHECK: swapped: 1 in, 2 out
NOINLINE static void swapped() {
  int n = Size, *u = ramp(n), *next = ramp(n);
  for (int step = 0; step < Steps; step++) {
    advance(n, u, next);
    std::swap(u, next);
  }
  CHECK(u[3] == 3 + Steps && next[3] == 2 + Steps);
}

NOINLINE static void repeat(int steps, int n, int *a, int *b) {
  for (int step = 0; step < steps; step++) {
#pragma omp target teams distribute parallel for map(a[ : n], b[ : n])
    for (int i = 0; i < n; i++)
      a[i] += b[i];
  }
}

// CHECK: arguments: 2 in, 1 out
NOINLINE static void arguments() {
  int n = Size, *a = ramp(n);
  repeat(Steps, n, a, ramp(n));
  CHECK(a[1] == 1 + Steps);
}

// CHECK: aliased: 3 in, 3 out
NOINLINE static void aliased() {
  int n = Size, *a = ramp(n);
  repeat(3, n, a, a);
  CHECK(a[1] == 8);
}

// CHECK: noTrips: 0 in, 0 out
NOINLINE static void noTrips() { repeat(Size - N, Size, nullptr, nullptr); }

// CHECK: vectors: 1 in, 2 out
NOINLINE static void vectors() {
  std::vector<int> u(Size, 1), next(Size);
  for (int step = 0; step < Steps; step++) {
    advance(u.size(), u.data(), next.data());
    u.swap(next);
  }
  CHECK(u[3] == 1 + Steps);
}

// A vector that grows frees its old buffer.
// CHECK: growing: 3 in, 3 out
NOINLINE static void growing() {
  std::vector<int> v(Size);
  for (int step = 1; step <= 6; step++) {
    bump(v.size(), v.data());
    if (step == 2 || step == 4)
      v.resize(2 * v.size());
  }
  CHECK(v.front() == 6 && v.back() == 2);
}

struct Grid {
  int n, *cells;
  void step() {
#pragma omp target teams distribute parallel for map(cells[ : n])
    for (int i = 0; i < n; i++)
      cells[i]++;
  }
};

// CHECK: members: 1 in, 1 out
NOINLINE static void members() {
  Grid grid{Size, ramp(Size)};
  for (int step = 0; step < Steps; step++)
    grid.step();
  CHECK(grid.cells[1] == 1 + Steps);
}

// CHECK: residual: 2 in, 1 out
NOINLINE static void residual() {
  int n = Size, *a = ramp(n), *limit = ramp(n);
  for (double left = 1; std::sqrt(left) > 0;) {
    left = 0;
#pragma omp target teams distribute parallel for map(a[ : n])                  \
    map(to : limit[ : n]) reduction(+ : left)
    for (int i = 0; i < n; i++)
      left += a[i] = std::min(a[i], limit[i]) / 2;
  }
  CHECK(a[n - 1] == 0);
}

NOINLINE static void report(int step) { fprintf(stderr, "step %d\n", step); }

// CHECK: progress: 1 in, 1 out
NOINLINE static void progress() {
  int n = Size, *a = ramp(n);
  std::cout << "start" << std::endl;
  for (int step = 0; step < Steps; step++) {
    auto start = std::chrono::steady_clock::now();
    bump(n, a);
    report(step);
    std::cout << step << ": " << omp_get_wtime() << ' '
              << (std::chrono::steady_clock::now() - start).count()
              << std::endl;
  }
  CHECK(a[0] == Steps);
}

// CHECK: readsAtTimes: 1 in, 3 out
NOINLINE static void readsAtTimes() {
  int n = Size, *a = ramp(n), sum = 0;
  for (int step = 0; step < Steps; step++) {
    bump(n, a);
    if (step % 10 == 0)
      for (int i = 0; i < n; i++)
        sum += a[i] - i;
  }
  CHECK(sum == 12 * n && a[0] == Steps);
}

// CHECK: readsOneElement: 1 in, 1 out, 20 small
NOINLINE static void readsOneElement() {
  int n = Size, *a = ramp(n);
  for (int step = 0; step < Steps; step++) {
    bump(n, a);
    CHECK(a[step] == 2 * step + 1);
  }
}

// CHECK: writesAtTimes: 3 in, 3 out
NOINLINE static void writesAtTimes() {
  int n = Size, *a = ramp(n);
  for (int step = 0; step < Steps; step++) {
    bump(n, a);
    if (step % 10 == 0)
      a[1] = 0;
  }
  CHECK(a[1] == 9 && a[0] == Steps);
}

// CHECK: writesElsewhere: 1 in, 1 out
NOINLINE static void writesElsewhere() {
  int n = Size, *a = ramp(2 * n);
  for (int step = 0; step < Steps; step++) {
    bump(n, a);
    for (int i = n; i < 2 * n; i++)
      a[i]--;
  }
  CHECK(a[n - 1] == n - 1 + Steps && a[n] == n - Steps);
}

// CHECK: updatesAnother: 21 in, 1 out
NOINLINE static void updatesAnother() {
  int n = Size, *a = ramp(n), *input = ramp(n);
#pragma omp target enter data map(alloc : input[ : n])
  for (int step = 0; step < Steps; step++) {
    input[0] = step;
#pragma omp target update to(input[ : n])
#pragma omp target map(a[ : n])
    a[0] += input[0];
  }
#pragma omp target exit data map(delete : input[ : n])
  CHECK(a[0] == Steps * (Steps - 1) / 2);
}

static int *Watched;
static void (*volatile Peek)(int) = [](int step) {
  CHECK(*Watched == step + 1);
};

// CHECK: callsAtTimes: 3 in, 3 out
NOINLINE static void callsAtTimes() {
  int n = Size;
  Watched = ramp(n);
  for (int step = 0; step < Steps; step++) {
    bump(n, Watched);
    if (step % 10 == 0)
      Peek(step);
  }
}

// CHECK: left mapped: 0
// CHECK: OK
int main() {
  RUN(neighbours), RUN(swapped), RUN(arguments), RUN(aliased), RUN(noTrips);
  RUN(vectors), RUN(growing), RUN(members), RUN(residual), RUN(progress);
  RUN(readsAtTimes), RUN(readsOneElement), RUN(writesAtTimes);
  RUN(writesElsewhere), RUN(updatesAnother), RUN(callsAtTimes);
  return ok();
}
