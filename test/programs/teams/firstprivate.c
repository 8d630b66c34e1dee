// A region sees what sequential code wrote to the team's copy of an array.
// Stock LLVM leaves that copy on one thread's stack.
#include "../check.h"

enum { rows = 4, width = 64 };

__attribute__((noinline)) static void set(int *cell, int value) {
  *cell = value;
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
  return ok();
}
