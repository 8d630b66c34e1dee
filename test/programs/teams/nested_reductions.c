// Teams with sequential code have a reduction of their own.
#include "../check.h"
#include <omp.h>

static void over_rows_and_columns(int rows) {
  double sum = 1;
  int high = -1, bins[3] = {0};
#pragma omp target teams distribute reduction(+ : sum, bins)                   \
    reduction(max : high)
  for (int r = 0; r < rows; r++) {
    bins[r % 3]++;
#pragma omp parallel for reduction(+ : sum) reduction(max : high)
    for (int k = 0; k < 10; k++) {
      sum += r + k;
      high = r + k > high ? r + k : high;
    }
  }
  CHECK(sum == 1 + 5.0 * rows * (rows - 1) + 45 * rows);
  CHECK(high == (rows ? rows + 8 : -1));
  CHECK(bins[0] == (rows + 2) / 3 && bins[2] == rows / 3);
}

// Each team counts, so none may be left out.
static void counted_teams(int wanted) {
  int count = 0, teams = 0, threads = 0, alone = 0;
#pragma omp target teams num_teams(wanted) thread_limit(2)                     \
    reduction(+ : count, threads) map(teams)
  {
    count++;
    if (omp_get_team_num() == 0)
      teams = omp_get_num_teams();
#pragma omp parallel num_threads(1) reduction(+ : threads)
    threads++;
  }
  CHECK(count == teams && threads == teams);
#pragma omp target teams num_teams(wanted) reduction(+ : alone)
  alone += 2;
  CHECK(alone == 2 * teams);
}

static void large_array(int rows) {
  long bins[100] = {0};
#pragma omp target teams distribute reduction(+ : bins)
  for (int r = 0; r < rows; r++) {
#pragma omp parallel for
    for (int k = 0; k < 100; k++)
      bins[k] += k;
  }
  for (int k = 0; k < 100; k++)
    CHECK(bins[k] == (long)k * rows);
}

int main(void) {
  over_rows_and_columns(0);
  over_rows_and_columns(33);
  over_rows_and_columns(1100);
  counted_teams(3);
  counted_teams(1030);
  large_array(7);
  return ok();
}
