// clang marks `target` around `teams loop` as SPMD, so that with the stock
// runtime every thread of a team runs each of its iterations.
#include "../check.h"

enum { Rows = 300, Columns = 70 };
static int A[Rows][Columns], Visits[Rows], Sums[Rows];

int main(void) {
  int total = 0;
#pragma omp target map(Visits)
#pragma omp teams loop
  for (int i = 0; i < Rows; i++)
    Visits[i]++;
#pragma omp target map(Visits, total)
#pragma omp teams loop num_teams(3) reduction(+ : total)
  for (int i = 0; i < Rows; i++)
    total += Visits[i]++;
  CHECK(total == Rows);

#pragma omp target map(A, Visits, Sums)
#pragma omp teams loop
  for (int i = 0; i < Rows; i++) {
    int sum = ++Visits[i];
#pragma omp parallel for reduction(+ : sum)
    for (int j = 0; j < Columns; j++)
      sum += A[i][j] += i;
    Sums[i] = sum;
  }
  for (int i = 0; i < Rows; i++)
    CHECK(Visits[i] == 3 && Sums[i] == 3 + i * Columns);
  return ok();
}
