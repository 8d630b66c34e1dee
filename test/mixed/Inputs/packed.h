// Templates with each kind of packed entry. A launch that reached an entry of
// another signature would read the wrong slots.
#pragma once
#include "../../programs/check.h"

struct Table {
  int weights[8];
};

template <class T> void closure(int n, T *a, T step) {
  auto body = [=](int i) { a[i] += step; };
#pragma omp target teams distribute parallel for firstprivate(body) map(a[ : n])
  for (int i = 0; i < n; i++)
    body(i);
}

template <class T> void table(int n, T *a, Table t, Table unused) {
#pragma omp target teams distribute parallel for firstprivate(t, unused)       \
    map(a[ : n])
  for (int i = 0; i < n; i++)
    a[i] += t.weights[i % 8];
}

template <class T> void nest(int rows, int columns, T *a) {
#pragma omp target teams distribute parallel for collapse(2)                   \
    map(a[ : rows * columns])
  for (int j = 0; j < rows; j++)
    for (int i = 0; i < columns; i++)
      a[j * columns + i] += j;
}

template <class T> T reduce(int n, T *a) {
  T sum = 5;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(a[ : n])
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}

// Keeps each file's own launches, whichever copy of a template the link picks.
__attribute__((flatten)) static void launch_all() {
  int a[80] = {};
  closure(80, a, 1);
  table(80, a, {{0, 0, 0, 100}}, {});
  nest(10, 8, a);
  CHECK(a[75] == 110 && reduce(80, a) == 1445 && reduce(4, a) == 109);
}

void launch_there();
