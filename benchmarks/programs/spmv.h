// Set-up and check of spmv.
#pragma once
#include "benchmark.h"

static void spmv(int rows, const int *start, const int *column,
                 const double *value, const double *x, double *y);

int main(int argc, char **argv) {
  int rows = size(argc, argv, 1000), width = 27, count = rows * width;
  int *start = NEW(int, rows + 1), *column = NEW(int, count);
  double *value = NEW(double, count), *x = NEW(double, rows),
         *y = NEW(double, rows);
  for (int r = 0; r <= rows; r++)
    start[r] = r * width;
  for (int k = 0; k < count; k++)
    column[k] = (k / width + k % width * 5) % rows, value[k] = k % 4;
  for (int r = 0; r < rows; r++)
    x[r] = r % 9;
  spmv(rows, start, column, value, x, y);
  for (int r = 0; r < rows; r++) {
    double sum = 0;
    for (int k = start[r]; k < start[r + 1]; k++)
      sum += value[k] * x[column[k]];
    CHECK(y[r] == sum);
  }
  free(start), free(column), free(value), free(x), free(y);
  return ok();
}
