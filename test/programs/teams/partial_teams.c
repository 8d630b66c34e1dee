// Threads that a region leaves out attend its barriers, and work again later.
#include "../check.h"
#include <omp.h>

enum { rows = 5, width = 150 };

__attribute__((noinline)) static void mirror(const int *from, int *to) {
#pragma omp barrier
#pragma omp for
  for (int k = 0; k < width; k++)
    to[k] = from[width - 1 - k];
}

static void regions_of_two_sizes(int threads, int parallel) {
  static long sums[rows];
#pragma omp target teams distribute thread_limit(128) map(from : sums)
  for (int r = 0; r < rows; r++) {
    int tile[width], mirrored[width];
    long sum = r;
#pragma omp parallel num_threads(threads) if (parallel)
    {
#pragma omp for nowait
      for (int k = 0; k < width; k++)
        tile[k] = r + k;
      mirror(tile, mirrored);
    }
#pragma omp parallel for reduction(+ : sum) num_threads(threads + 1)
    for (int k = 0; k < width; k++)
      sum += mirrored[k] * k;
#pragma omp parallel for
    for (int k = 0; k < width; k++)
      tile[k] = (int)sum;
    sums[r] = tile[width - 1];
  }
  for (int r = 0; r < rows; r++) {
    long sum = r;
    for (int k = 0; k < width; k++)
      sum += (r + width - 1 - k) * k;
    CHECK(sums[r] == sum);
  }
}

// The idle lanes of the first warp are needed to reduce across teams.
static void barrier_before_teams_reduction(int parallel) {
  int sum = 0, teams = 0;
#pragma omp target teams num_teams(2) thread_limit(128)                        \
    reduction(+ : sum, teams)
#pragma omp parallel if (parallel)
#pragma omp for reduction(+ : sum, teams)
  for (int i = 0; i < 128; i++)
    sum += i, teams += !i;
  CHECK(teams > 0 && sum == teams * 8128);
}

int main(void) {
  static const int sizes[] = {1, 31, 40, 64, 127, 128, 500};
  for (int k = 0; k < 7; k++)
    regions_of_two_sizes(sizes[k], 1);
  regions_of_two_sizes(64, 0);
  barrier_before_teams_reduction(0);
  return ok();
}
