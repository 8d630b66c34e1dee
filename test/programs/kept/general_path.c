// Kernels that keep the runtime, because they call through a pointer.
#include "../check.h"
#include "../on_gpu.h"
#include <omp.h>

enum { teams = 6, width = 96 };

static int same(int x) { return x; }
#pragma omp declare target to(same)
#define OPAQUE(x)                                                              \
  ({                                                                           \
    int (*volatile callee)(int) = same;                                        \
    callee(x);                                                                 \
  })

static int cells[teams], out[teams][width];

static void verify(int (*expected)(int team, int index)) {
  for (int t = 0; t < teams; t++) {
    for (int i = 0; i < width; i++) {
      CHECK(out[t][i] == expected(t, i));
      out[t][i] = 0;
    }
    cells[t] = t;
  }
}
static int zero(int team, int index) { return 0; }
static int one(int team, int index) { return 1; }
static int team_number(int team, int index) { return team; }
static int sum(int team, int index) { return team + index; }

// Every thread must get the value from before the store.
static void read_then_write(void) {
#pragma omp target teams distribute map(cells, out)
  for (int t = 0; t < teams; t++) {
    int old = cells[t];
    cells[t] = -1;
#pragma omp parallel for firstprivate(old)
    for (int i = 0; i < width; i++)
      out[t][i] = OPAQUE(old);
  }
  verify(team_number);

  // This one stays generic, also in a link without the plugin.
#pragma omp target teams distribute map(cells, out)
  for (int t = 0; t < teams; t++) {
    int old = cells[t];
    cells[t] = -1;
#pragma omp parallel for firstprivate(old) if (t != 2)
    for (int i = 0; i < width; i++)
      out[t][i] += OPAQUE(old);
  }
  verify(team_number);
}

static void reduce_over_teams(void) {
  long total = 0;
#pragma omp target teams distribute reduction(+ : total) map(cells)
  for (int t = 0; t < teams; t++) {
    int row = 0;
#pragma omp parallel for reduction(+ : row)
    for (int i = 0; i < width; i++)
      row += OPAQUE(cells[t]);
    total += row;
  }
  CHECK(total == width * teams * (teams - 1) / 2);
}

// Each level of the recursion has a local of its own that a region uses.
static int levels(int depth, int *row) {
  int mine = depth;
  if (depth)
    levels(depth - 1, row);
#pragma omp parallel for
  for (int i = 0; i < width; i++)
    row[i] += mine - depth + (depth == 2);
  return mine;
}

static void recurse(void) {
#pragma omp target teams distribute map(out)
  for (int t = 0; t < teams; t++)
    levels(OPAQUE(2), out[t]);
  verify(one);
}

// The warps that the region leaves out must not hold up its barrier.
static void leave_warps_out(void) {
#pragma omp target teams num_teams(teams) map(out)
  {
    int tile[64];
#pragma omp parallel num_threads(64)
    {
#pragma omp for
      for (int i = 0; i < 64; i++)
        tile[63 - i] = OPAQUE(omp_get_team_num());
#pragma omp for
      for (int i = 0; i < width; i++)
        out[omp_get_team_num()][i] = tile[i % 64];
    }
  }
  verify(team_number);
}

static void set_threads(void) {
  int most = 0;
#pragma omp target teams num_teams(1) thread_limit(128) map(most)
  {
    omp_set_num_threads(32);
#pragma omp parallel reduction(max : most)
    most = omp_get_num_threads();
  }
  CHECK(most >= 1 && most <= 32);
}

// A task has a level of its own to come back from.
static void run_tasks(void) {
#pragma omp target teams distribute parallel for collapse(2) map(out)
  for (int t = 0; t < teams; t++)
    for (int i = 0; i < width; i++) {
      int thread = omp_get_thread_num(), *cell = &out[t][i];
#pragma omp task
      *cell = t + i;
#pragma omp taskwait
      out[t][i] += omp_get_thread_num() - thread + omp_get_level() - 1;
    }
  verify(sum);
}

int main(void) {
  verify(zero);
  read_then_write();
  reduce_over_teams();
  recurse();
  if (on_gpu())
    leave_warps_out();
  set_threads();
  run_tasks();
  return ok();
}
