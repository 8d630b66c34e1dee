// Packed launches from several host threads and tasks, on several devices.
// DEFINE: %{flags} =
// DEFINE: %{options} =
// DEFINE: %{check} = %sim build -O2 %slip %{flags} %s -o %t.exe \
// DEFINE:   && %sim run --devices 3 --order shuffle %{options} --stats %t.json %t.exe | grep -x OK \
// DEFINE:   && grep -oE '"(_Z|__omp)[^"]*"' %t.json | sort | FileCheck %s --implicit-check-not=_l
// RUN: %{check}
// REDEFINE: %{flags} = -foffload-lto -fopenmp-force-usm
// REDEFINE: %{options} = --unified-memory
// RUN: %{check}

// CHECK-DAG: fill{{.*}}_args1_
// CHECK-DAG: add_up{{.*}}_args1_

#include "../programs/check.h"
#include <omp.h>

constexpr int n = 90, rounds = 36;

struct Line {
  int slope, start;
};

static void fill(int *row, Line line, int device) {
#pragma omp target teams distribute parallel for firstprivate(line)            \
    map(from : row[ : n]) device(device) nowait                                \
    depend(out : row[0])
  for (int i = 0; i < n; i++)
    row[i] = line.slope * i + line.start;
#pragma omp taskwait
}

static void add_up(int *row, int count, int &sum, int device) {
#pragma omp target map(row[ : n], sum) device(device)
#pragma omp teams distribute parallel for firstprivate(row) reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += row[i];
}

int main() {
  CHECK(omp_get_num_devices() == 3);
#pragma omp parallel num_threads(4)
#pragma omp single
  for (int round = 0; round < rounds; round++)
#pragma omp task
  {
    int row[n], sum = round;
    fill(row, {2, round}, round % 3);
    // The variable is present on one device alone.
#pragma omp target enter data map(to : sum) device(0)
    for (int device = 2; device >= 0; device--) {
      add_up(row, 10, sum, device);
      if (device == 1) {
        CHECK(sum == 21 * round + 180);
#pragma omp target update to(sum) device(0)
      }
    }
#pragma omp target exit data map(from : sum) device(0)
    CHECK(sum == 31 * round + 270);

    // Here it is a part of what the same launch maps.
    add_up(row, n - 1, row[n - 1], round % 3);
    CHECK(row[n - 1] == n * (n - 1 + round));
  }
  return ok();
}
