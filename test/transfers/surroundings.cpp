// Another file, built without the plugin, changes what a loop may count on.
// It replaces the allocator, and so does a preloaded ASan.
// UNSUPPORTED: sanitizers
// RUN: %build -c %s -o %t.o
// DEFINE: %{with} = %stock %t.o %S/Inputs/others.cpp -lstdc++ -o %t
// RUN: %{with} -DSTREAMS && %count %t | FileCheck %s --check-prefixes=CHECK,KEPT
// RUN: %{with} -DALLOCATOR && %count %t | FileCheck %s
// RUN: %{with} -DSHARED && %count %t | FileCheck %s
// KEPT: otherHandler: 1 in, 1 out
// CHECK: left mapped: 0
// CHECK: OK

#include "cases.h"
#include <iostream>

// The other file adds Watched[0] to Seen whenever its code runs.
int *Watched, Seen;
void *Kept[3];
void intercept(bool on), divert(bool on);
int *allocate(int n);
extern const int Hooks;

NOINLINE static void hooks() {
  int n = Size, *a = Watched = ramp(n);
  intercept(true);
  for (int step = 0; step < 3; step++) {
#pragma omp target map(a[ : n])
    a[0]++;
    std::cout.put('.');
    Kept[step] = new char[12345];
  }
  intercept(false);
  CHECK(Seen == 6 * Hooks);
}

NOINLINE static void cookie() {
  int n = Size, *a = Watched = ramp(n);
  Seen = 0;
  divert(true);
  for (int step = 0; step < 3; step++) {
#pragma omp target map(a[ : n])
    a[0]++;
    printf("%d", step);
  }
  divert(false);
  CHECK(Seen == 6);
}

// The second kernel finds the address of shared memory in a struct.
NOINLINE static void sharedMemory() {
  int n = Size, *a = allocate(n);
  struct {
    int *data;
  } box = {a};
  if (!a)
    return;
  a[0] = 0;
  for (int step = 0; step < 3; step++) {
#pragma omp target map(a[ : n])
    a[0]++;
#pragma omp target map(to : box)
    box.data[0] *= 2;
  }
  CHECK(a[0] == 14);
}

NOINLINE static void catchOthers(int n, int *a, int step) {
  try {
    for (; step < n; step++) {
#pragma omp target map(a[ : n])
      a[0]++;
      if (step == 2)
        std::clog.put('.');
    }
  } catch (int) {
  }
}

// An exception passes a handler of another type.
NOINLINE static void otherHandler() {
  int *a = ramp(Size);
  std::clog.setstate(std::ios::badbit);
  std::clog.exceptions(std::ios::failbit);
  try {
    catchOthers(Size, a, 0);
  } catch (...) {
  }
  std::clog.exceptions(std::ios::goodbit);
  CHECK(a[0] == 3);
}

int main() {
  RUN(hooks), RUN(cookie), RUN(sharedMemory), RUN(otherHandler);
  return ok();
}
