// A region sees what sequential code wrote to the team's copy of an array.
// Stock LLVM leaves that copy on one thread's stack.
#include "../check.h"
#include "../on_gpu.h"
#include <omp.h>

enum { rows = 4, width = 64 };

__attribute__((noinline)) static void set(int *cell, int value) {
  *cell = value;
}

// All threads advance a pointer that they share, and each means its own.
static void advanced_by_all(void) {
  enum { teams = 3, width = 64 };
  static int values[teams * width];
  int *p = values;
  if (!on_gpu())
    return;
#pragma omp target teams num_teams(teams) thread_limit(width)                  \
    map(p[ : teams * width])
  {
    int first = omp_get_team_num() * width;
#pragma omp parallel
    {
      p += first;
#pragma omp barrier
      p[omp_get_thread_num()] = 1;
    }
  }
  for (int i = 0; i < teams * width; i++)
    CHECK(values[i] == 1);
}

int main(void) {
  int table[rows] = {0, 1, 2, 3}, out[rows][width];
#pragma omp target teams distribute firstprivate(table) map(from : out)
  for (int row = 0; row < rows; row++) {
    set(&table[row], 9);
#pragma omp parallel for
    for (int i = 0; i < width; i++)
      out[row][i] = table[i % rows];
    set(&table[row], row);
  }
  for (int row = 0; row < rows; row++)
    for (int i = 0; i < width; i++)
      CHECK(out[row][i] == (i % rows == row ? 9 : i % rows));
  advanced_by_all();
  return ok();
}
