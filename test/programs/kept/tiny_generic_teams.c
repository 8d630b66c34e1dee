// The kernel stays generic, and its blocks are smaller than the warp that the
// runtime sets aside for the initial thread.
#include "../check.h"

enum { Rows = 5, Columns = 70 };
static int A[Rows][Columns], Sums[Rows];
static volatile int Threads = 160;

int main(void) {
  int threads = Threads;
#pragma omp target teams distribute thread_limit(2) map(A, Sums)
  for (int i = 0; i < Rows; i++) {
#pragma omp parallel num_threads(threads)
    {
#pragma omp for
      for (int j = 0; j < Columns; j++)
        A[i][j] = i + j;
#pragma omp single
      Sums[i] = A[i][0] + A[i][Columns - 1];
    }
  }
  for (int i = 0; i < Rows; i++)
    CHECK(Sums[i] == 2 * i + Columns - 1);
  return ok();
}
