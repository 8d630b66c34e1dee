// num_teams, thread_limit, num_threads and if bound the teams and lose no work.
#include "../check.h"
#include <omp.h>

enum { n = 400, unbounded = 1 << 30 };
static struct Visit {
  int hits, team, teams, thread, threads, limit;
} visits[n];

static void visit(struct Visit *v) {
  *v = (struct Visit){v->hits + 1,           omp_get_team_num(),
                      omp_get_num_teams(),   omp_get_thread_num(),
                      omp_get_num_threads(), omp_get_thread_limit()};
}

static void verify(int teams, int threads) {
  for (int i = 0; i < n; i++) {
    struct Visit v = visits[i];
    CHECK(v.hits == 1);
    CHECK(0 <= v.team && v.team < v.teams && v.teams <= teams);
    CHECK(0 <= v.thread && v.thread < v.threads && v.threads <= threads);
    CHECK(v.threads <= v.limit);
    visits[i].hits = 0;
  }
}

static void run(int teams, int threads, int enabled) {
#pragma omp target teams distribute parallel for num_teams(teams)              \
    thread_limit(threads) map(visits)
  for (int i = 0; i < n; i++)
    visit(&visits[i]);
  verify(teams, threads);

#pragma omp target teams distribute parallel for num_threads(threads)          \
    map(visits)
  for (int i = 0; i < n; i++)
    visit(&visits[i]);
  verify(unbounded, threads);

#pragma omp target teams num_teams(teams) thread_limit(64) map(visits)
#pragma omp distribute parallel for num_threads(threads)
  for (int i = 0; i < n; i++)
    visit(&visits[i]);
  verify(teams, threads < 64 ? threads : 64);

#pragma omp target teams distribute                                            \
    parallel for simd if (parallel : enabled) if (simd : teams > 2)            \
    map(visits)
  for (int i = 0; i < n; i++)
    visit(&visits[i]);
  verify(unbounded, enabled ? unbounded : 1);

#pragma omp target parallel for if (parallel : enabled) num_threads(threads)   \
    map(visits)
  for (int i = 0; i < n; i++)
    visit(&visits[i]);
  verify(1, enabled ? threads : 1);

#pragma omp target map(visits)
#pragma omp parallel for num_threads(3)
  for (int i = 0; i < n; i++)
    visit(&visits[i]);
  verify(1, 3);

#pragma omp target teams distribute parallel for if (target : enabled)         \
    num_teams(teams) map(visits)
  for (int i = 0; i < n; i++)
    visit(&visits[i]);
  verify(teams, unbounded);
}

int main(void) {
  run(1, 1, 1);
  run(2, 5, 0);
  run(3, 33, 1);
  run(20, 100, 1);
  return ok();
}
