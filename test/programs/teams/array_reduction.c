// A region's reduction into an array that is local to its team.
#include "../check.h"

enum { N = 700, Bins = 70 };

int main(void) {
  int rows[3][Bins];
#pragma omp target teams distribute map(from : rows)
  for (int row = 0; row < 3; row++) {
    int counts[Bins] = {0};
#pragma omp parallel for reduction(+ : counts)
    for (int i = 0; i < N; i++)
      counts[i % Bins] += row;
    for (int e = 0; e < Bins; e++)
      rows[row][e] = counts[e];
  }
  for (int e = 0; e < 3 * Bins; e++)
    CHECK(rows[e / Bins][e % Bins] == e / Bins * N / Bins);
  return ok();
}
