// Templates, so that each file that uses one has its own copy of the kernel.
#pragma once

// The host asks for one thread a team.
template <class T> void add_simd(int n, T *a) {
#pragma omp target teams distribute simd map(a[ : n])
  for (int i = 0; i < n; i++)
    a[i] += 1;
}

// The host asks for one thread in all.
template <class T> void add_loop(int n, T *a) {
#pragma omp target map(a[ : n])
#pragma omp loop
  for (int i = 0; i < n; i++)
    a[i] += 10;
}

// The host asks for a team an iteration.
template <class T> void add_teams(int n, T *a) {
#pragma omp target teams distribute map(a[ : n])
  for (int i = 0; i < n; i++)
    a[i] += 100;
}

void add_there(int n, int *a);
