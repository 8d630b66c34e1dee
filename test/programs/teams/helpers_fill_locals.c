// A call that only writes through its argument still fills a team's local.
#include "../check.h"

enum { rows = 4, width = 70 };

__attribute__((noinline)) static void fill(int *cells, int count, int first) {
  for (int i = 0; i < count; i++)
    cells[i] = first + i;
}

int main(int argc, char **argv) {
  int out[rows][width], count = size(argc, argv, width);
#pragma omp target teams distribute map(from : out)
  for (int row = 0; row < rows; row++) {
    int a[width], b[width];
    fill(a, count, row);
    fill(b, count, 100);
#pragma omp parallel for
    for (int i = 0; i < count; i++)
      out[row][i] = a[i] + b[i];
  }
  for (int row = 0; row < rows; row++)
    for (int i = 0; i < count; i++)
      CHECK(out[row][i] == row + 100 + 2 * i);
  return ok();
}
