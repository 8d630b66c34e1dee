// What programs expect of a device, in two files, with and without LTO.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// REQUIRES: simulator
// RUN: %sim build -c -o %t.o -O2 -DLIBRARY %s
// RUN: %sim build -o %t -O2 %s %t.o
// RUN: %sim run --order all %t | FileCheck %s
// RUN: %sim build -c -o %t.o -O2 -g -foffload-lto -DLIBRARY %s
// RUN: %sim build -o %t -O2 -g -foffload-lto %s %t.o
// RUN: %sim run --order all %t | FileCheck %s
// CHECK: device  -7 2.50 5000000000 c 100%
// CHECK: OK
// CHECK: destroyed 42

#include "../../programs/check.h"
#include <cmath>
#include <omp.h>

#pragma omp declare target
int constructed();
#pragma omp end declare target

#ifdef LIBRARY
#pragma omp declare target
struct Global {
  Global() : Value(omp_is_initial_device() ? 0 : 42) {}
  ~Global() {
    if (Value)
      printf("destroyed %d\n", Value);
  }
  int Value;
} Object;
int constructed() { return Object.Value; }
#pragma omp end declare target
#else
// The large argument of sin takes libdevice through its inline PTX, and expf
// through a directed rounding.
static void evaluate(double X, double *Y) {
  Y[0] = std::sin(X * 1e22);
  Y[1] = std::pow(X, 3.7);
  Y[2] = std::exp(float(X));
  Y[3] = std::log(X) + std::cbrt(X) + std::erf(X) + std::atan2(X, 2.0);
  Y[4] = std::cos(float(X) * 1e12f);
}

int main() {
  double X = 1.75, Got[5], Want[5];
  int Value = 0;
#pragma omp target map(from : Got, Value)
  {
    int *Heap = static_cast<int *>(malloc(sizeof(int)));
    *static_cast<volatile int *>(Heap) = constructed();
    Value = *Heap;
    free(Heap);
    evaluate(X, Got);
    printf("%s %3d %.2f %ld %c 100%%\n", "device", -7, 2.5, 5000000000, 'c');
  }
  CHECK(Value == 42);
  evaluate(X, Want);
  for (int I = 0; I < 5; I++)
    CHECK(std::fabs(Got[I] / Want[I] - 1) < (I == 2 || I == 4 ? 1e-6 : 1e-14));

  long Sums[4] = {};
#pragma omp parallel for num_threads(4)
  for (int Host = 0; Host < 4; Host++) {
    long *Sum = &Sums[Host];
#pragma omp target teams distribute parallel for reduction(+ : Sum[0])         \
    map(Sum[ : 1]) nowait
    for (int I = 0; I < 1000; I++)
      Sum[0] += I * Host;
  }
  for (int Host = 0; Host < 4; Host++)
    CHECK(Sums[Host] == 499500 * Host);
  return ok();
}
#endif
