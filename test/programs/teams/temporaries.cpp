// A region reaches a temporary of the sequential code through stored pointers.
// Stock LLVM leaves the temporary on one thread's stack.
#include "../check.h"

struct Four {
  int v[4];
};

__attribute__((noinline)) static Four count_from(int first) {
  return {{first, first + 1, first + 2, first + 3}};
}

int main() {
  enum { rows = 4, width = 70 };
  int out[rows][width];
#pragma omp target teams distribute map(from : out)
  for (int row = 0; row < rows; row++) {
    Four &&counted = count_from(row);
    int *halves[2] = {counted.v, counted.v + 2};
#pragma omp parallel for
    for (int i = 0; i < width; i++)
      out[row][i] = halves[i % 4 / 2][i % 2];
  }
  for (int row = 0; row < rows; row++)
    for (int i = 0; i < width; i++)
      CHECK(out[row][i] == row + i % 4);
  return ok();
}
