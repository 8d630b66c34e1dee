// Loops whose maps must not simply move outside.
#include "../check.h"
static int *watched;
static void peek_impl(int step) { CHECK(watched[3] == step + 1); }
static void (*volatile peek)(int) = peek_impl;
const int n = 100;

static void host_reads_through_unknown_call() {
  int *a = watched = NEW(int, n);
  for (int step = 0; step < 6; step++) {
#pragma omp target teams distribute parallel for map(a[ : n])
    for (int i = 0; i < n; i++)
      a[i]++;
    if (step % 3 == 1)
      peek(step);
  }
}
static void kernel_scribbles_on_its_input() {
  int *scratch = NEW(int, n), *sum = NEW(int, n);
  for (int step = 0; step < 5; step++) {
#pragma omp target teams distribute parallel for map(to : scratch[ : n])       \
    map(sum[ : n])
    for (int i = 0; i < n; i++)
      sum[i] += ++scratch[i];
  }
  CHECK(sum[7] == 5 && scratch[7] == 0);
}
static void some_steps_run_on_the_host() {
  int *a = NEW(int, n);
  for (int step = 0; step < 6; step++) {
#pragma omp target teams distribute parallel for map(                          \
        a[ : n]) if (target : step % 2)
    for (int i = 0; i < n; i++)
      a[i]++;
  }
  CHECK(a[9] == 6);
}
static void loop_left_by_exception() {
  int *a = NEW(int, n);
  try {
    for (int step = 0;; step++) {
#pragma omp target teams distribute parallel for map(a[ : n])
      for (int i = 0; i < n; i++)
        a[i]++;
      if (step == 3)
        throw step;
    }
  } catch (int) {
  }
  CHECK(a[5] == 4);
}
int main() {
  host_reads_through_unknown_call();
  kernel_scribbles_on_its_input();
  some_steps_run_on_the_host();
  loop_left_by_exception();
  return ok();
}
