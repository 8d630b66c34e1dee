// Reductions in scratch space that lasts from launch to launch.
#include "../check.h"
#include "../on_gpu.h"
#include <omp.h>

static long sum_up(int n, long start, int device) {
  long sum = start;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    device(device)
  for (int i = 0; i < n; i++)
    sum += i;
  return sum;
}

static short total;
static float highest;

static void add_to_globals(int n) {
#pragma omp target teams distribute parallel for reduction(+ : total)          \
    reduction(max : highest)
  for (int i = 0; i < n; i++)
    total += 1, highest = i > highest ? i : highest;
}

static void presence(void) {
  total = 1;
  add_to_globals(100);
  CHECK(total == 101 && highest == 99);
#pragma omp target data map(total)
  {
    total = -1;
    add_to_globals(200);
    CHECK(total == -1 && highest == 199);
  }
  CHECK(total == 301);
}

// The pointer is only valid on the device because the variable is mapped.
static void pointer_to_variable(void) {
  int sum = 0, *pointer = &sum;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 100; i++)
    sum += pointer != 0;
  CHECK(sum == 100);
}

static void tasks(void) {
  int first = 1, second = 2;
#pragma omp target teams distribute parallel for reduction(+ : first) nowait
  for (int i = 0; i < 100; i++)
    first += i;
  second = sum_up(100, second, omp_get_default_device());
#pragma omp taskwait
  CHECK(first == 4951 && second == 4952);
}

int main(void) {
  // The last is the host. A launch without iterations never counts.
  int devices = omp_get_num_devices() + 1;
#pragma omp parallel for num_threads(4)
  for (int round = 0; round < 48; round++) {
    int n = round % 5 * 70;
    CHECK(sum_up(n, round, round % devices) == round + n * (n - 1) / 2);
  }
  presence();
  pointer_to_variable();
  if (on_gpu())
    tasks();
  return ok();
}
