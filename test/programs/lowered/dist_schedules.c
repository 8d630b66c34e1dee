// dist_schedule, alone and with each schedule, gives teams the promised chunks.
#include "../check.h"
#include "../on_gpu.h"
#include <omp.h>

enum { capacity = 900 };
static struct Visit {
  int hits, team, teams, thread, threads;
} visits[capacity];

static void visit(struct Visit *v) {
  *v = (struct Visit){v->hits + 1, omp_get_team_num(), omp_get_num_teams(),
                      omp_get_thread_num(), omp_get_num_threads()};
}

static void verify(int n) {
  for (int i = 0; i < capacity; i++) {
    CHECK(visits[i].hits == (i < n));
    visits[i].hits = 0;
  }
}

static void verify_round_robin(int n, int chunk) {
  verify(n);
  for (int i = 0; i < n; i++)
    CHECK(visits[i].team == i / chunk % visits[i].teams);
}

static void verify_blocks(int n) {
  verify(n);
  for (int i = 1; i < n; i++)
    CHECK(visits[i].team >= visits[i - 1].team);
}

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define RUN(type, ...)                                                                                   \
  PRAGMA(omp target teams distribute parallel for num_teams(3) thread_limit(40) map(visits) __VA_ARGS__) \
  for (type i = 0; i < (type)n; i++)                                                                     \
  visit(&visits[i])

static void run(int n, int chunk) {
  RUN(int, dist_schedule(static));
  verify_blocks(n);
  RUN(size_t, dist_schedule(static) schedule(static, chunk));
  verify_blocks(n);
  RUN(int, dist_schedule(static, chunk));
  verify_round_robin(n, chunk);
  RUN(long, dist_schedule(static, chunk) schedule(static) num_threads(6));
  verify_round_robin(n, chunk);
  RUN(unsigned, dist_schedule(static, chunk) schedule(dynamic, 2));
  verify_round_robin(n, chunk);
  if (on_gpu()) {
    RUN(int, dist_schedule(static, chunk) schedule(static, 1));
    verify_round_robin(n, chunk);
    for (int i = 0; i < n; i++)
      CHECK(visits[i].thread == i % chunk % visits[i].threads);
  }

  RUN(int, schedule(static));
  verify(n);
  RUN(unsigned, schedule(static, chunk));
  verify(n);
  RUN(long, schedule(guided, chunk));
  verify(n);
}

int main(void) {
  run(0, 4);
  run(2, 1);
  run(capacity, 7);
  run(capacity, 101);
  run(capacity, 1 << 20);
  return ok();
}
