// A warp a row.
#include "spmv.h"
#include "twin.cuh"

__global__ void kernel(int rows, const int *__restrict__ start,
                       const int *__restrict__ column,
                       const double *__restrict__ value,
                       const double *__restrict__ x, double *__restrict__ y) {
  int r = thread_x() / warp, lane = threadIdx.x % warp;
  if (r >= rows)
    return;
  double sum = 0;
  for (int k = start[r] + lane; k < start[r + 1]; k += warp)
    sum += value[k] * x[column[k]];
  sum = warp_sum(sum);
  if (lane == 0)
    y[r] = sum;
}

static void spmv(int rows, const int *start, const int *column,
                 const double *value, const double *x, double *y) {
  int count = start[rows];
  DeviceArray<int> dstart(start, rows + 1), dcolumn(column, count);
  DeviceArray<double> dvalue(value, count), dx(x, rows), dy(rows);
  kernel<<<blocks(rows, block / warp), block>>>(rows, dstart, dcolumn, dvalue,
                                                dx, dy);
  dy.download(y);
}
