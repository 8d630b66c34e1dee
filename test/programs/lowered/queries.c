// The omp_get_* queries: directly, in helpers and in nested regions.
#include "../check.h"
#include <omp.h>

enum { n = 200 };

struct Answers {
  int thread, threads, team, teams, level, active_level, in_parallel;
  int max_threads, limit, on_host;
  // By level, from -1 to 3.
  int ancestor[5], team_size[5];
};

#define ASK(a)                                                                 \
  do {                                                                         \
    struct Answers *to = (a);                                                  \
    to->thread = omp_get_thread_num();                                         \
    to->threads = omp_get_num_threads();                                       \
    to->team = omp_get_team_num();                                             \
    to->teams = omp_get_num_teams();                                           \
    to->level = omp_get_level();                                               \
    to->active_level = omp_get_active_level();                                 \
    to->in_parallel = omp_in_parallel();                                       \
    to->max_threads = omp_get_max_threads();                                   \
    to->limit = omp_get_thread_limit();                                        \
    to->on_host = omp_is_initial_device();                                     \
    for (int level = -1; level <= 3; level++) {                                \
      to->ancestor[level + 1] = omp_get_ancestor_thread_num(level);            \
      to->team_size[level + 1] = omp_get_team_size(level);                     \
    }                                                                          \
  } while (0)

__attribute__((noinline)) static void ask(struct Answers *a) { ASK(a); }

static void ask_nested(struct Answers *a) {
#pragma omp parallel num_threads(1)
  ask(a);
}

static struct Answers asked[n], helper[n], inner[n];

static void verify(const struct Answers *a, const struct Answers *outer,
                   int level) {
  CHECK(a->level == level && !a->on_host);
  CHECK(a->team == outer->team && a->teams == outer->teams &&
        a->team < a->teams);
  CHECK(a->active_level == (outer->threads > 1));
  CHECK(a->in_parallel == a->active_level);
  CHECK(a->thread == (level == 1 ? outer->thread : 0));
  CHECK(a->threads == (level == 1 ? outer->threads : 1));
  CHECK(a->thread < a->threads && a->threads <= a->limit && a->max_threads > 0);
  for (int l = -1; l <= 3; l++) {
    int exists = 0 <= l && l <= level;
    CHECK(a->ancestor[l + 1] == (!exists ? -1 : l == 1 ? outer->thread : 0));
    CHECK(a->team_size[l + 1] == (!exists ? -1 : l == 1 ? outer->threads : 1));
  }
}

static void verify_all(int count) {
  for (int i = 0; i < count; i++) {
    verify(&asked[i], &asked[i], 1);
    verify(&helper[i], &asked[i], 1);
    verify(&inner[i], &asked[i], 2);
  }
}

static void run(int threads, int enabled) {
#pragma omp target parallel for num_threads(threads) if (parallel : enabled)   \
    map(from : asked, helper, inner)
  for (int i = 0; i < n; i++) {
    ASK(&asked[i]);
    ask(&helper[i]);
#pragma omp parallel if (0)
    ASK(&inner[i]);
  }
  verify_all(n);

#pragma omp target teams distribute parallel for num_teams(2)                  \
    thread_limit(threads) map(from : asked, helper, inner)
  for (int i = 0; i < n; i++) {
    ASK(&asked[i]);
    ask_nested(&inner[i]);
    ask(&helper[i]);
  }
  verify_all(n);
}

int main(void) {
  run(40, 1);
  run(1, 1);
  run(2, 0);
  return ok();
}
