// Programs may observe which team or thread runs an iteration.
#include "../check.h"
#include <omp.h>
int main(void) {
  enum { n = 1000, teams = 7 };
  int per_team[teams] = {0}, owner[n], threads = 0, total = 0;
#pragma omp target teams distribute num_teams(teams) map(per_team)
  for (int i = 0; i < n; i++)
    per_team[omp_get_team_num()]++;
  for (int t = 0; t < teams; t++)
    total += per_team[t];
  CHECK(total == n);

#pragma omp target parallel for schedule(static, 3) map(from : owner)          \
    map(threads)
  for (int i = 0; i < n; i++) {
    owner[i] = omp_get_thread_num();
    if (i == 0)
      threads = omp_get_num_threads();
  }
  for (int i = 0; i < n; i++)
    CHECK(owner[i] == i / 3 % threads);

  int chain[n] = {1, 1, 1, 1};
#pragma omp target simd safelen(4) map(chain)
  for (int i = 4; i < n; i++)
    chain[i] = chain[i - 4] + 1;
  for (int i = 0; i < n; i++)
    CHECK(chain[i] == i / 4 + 1);
  return ok();
}
