// Teams over rows, threads over a short row, with a reduction inside.
#include "spmv.h"

static void spmv(int rows, const int *start, const int *column,
                 const double *value, const double *x, double *y) {
  int count = start[rows];
#pragma omp target teams distribute map(to : start[ : rows + 1],               \
                                            column[ : count], value[ : count], \
                                            x[ : rows]) map(from : y[ : rows])
  for (int r = 0; r < rows; r++) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int k = start[r]; k < start[r + 1]; k++)
      sum += value[k] * x[column[k]];
    y[r] = sum;
  }
}
