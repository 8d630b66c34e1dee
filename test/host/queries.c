// Merged queries give the answers that the runtime would.
// RUN: %build %s -o %t -Rpass=slip 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %t | FileCheck %s
// RUN: env OMP_NUM_THREADS=3,2 %t | FileCheck %s
// RUN: %build %s -o %t -O1 -g && %t | FileCheck %s
// CHECK: OK

#include "check.h"
#include <omp.h>

static void finalTasks(void) {
#pragma omp parallel num_threads(2)
#pragma omp single
  {
    CHECK(!omp_in_final());
#pragma omp task if (0) final(1)
    CHECK(omp_in_final());
    CHECK(!omp_in_final());
  }
}

static void serialRegions(int Rounds) {
#pragma omp parallel num_threads(2)
  for (int I = 0; I < Rounds; ++I) {
    int Me = omp_get_thread_num();
    CHECK(omp_get_level() == 1 && omp_get_num_threads() == 2);
#pragma omp parallel if (0)
    {
      CHECK(omp_get_level() == 2 && omp_get_num_threads() == 1);
      CHECK(omp_get_thread_num() == 0);
      CHECK(omp_get_ancestor_thread_num(1) == Me);
      CHECK(omp_get_team_size(1) == 2 && omp_get_team_size(2) == 1);
    }
    CHECK(omp_get_level() == 1 && omp_get_thread_num() == Me);
  }
}

static void loops(int Rounds) {
  int Sums[2] = {0};
#pragma omp parallel num_threads(2)
  for (int I = 0; I < Rounds; ++I) {
    // REMARK-DAG: queries.c:[[#@LINE+1]]:{{.*}} [HoistedQuery]
    int Me = omp_get_thread_num();
    // REMARK-DAG: queries.c:[[#@LINE+1]]:{{.*}} [MergedQuery]
    Sums[Me] += omp_get_thread_num() + 1;
  }
  CHECK(Sums[0] == Rounds && Sums[1] == 2 * Rounds);
}

static _Thread_local int Owner;

static void untiedTasks(int Rounds) {
#pragma omp parallel num_threads(2)
  {
    Owner = omp_get_thread_num();
#pragma omp barrier
#pragma omp task untied
    for (int I = 0; I < Rounds; ++I) {
      CHECK(omp_get_thread_num() == Owner);
#pragma omp taskyield
    }
  }
}

static void teams(void) {
  int Seen[2] = {0};
  CHECK(omp_get_num_teams() == 1);
#pragma omp teams num_teams(2)
  Seen[omp_get_team_num()] = omp_get_num_teams();
  CHECK(Seen[0] >= 1 && Seen[1] == 2 * (Seen[0] - 1));
  CHECK(omp_get_num_teams() == 1 && omp_get_team_num() == 0);
}

int main(int Count, char **Arguments) {
  int Rounds = size(Count, Arguments, 1000);
  finalTasks();
  serialRegions(Rounds);
  loops(Rounds);
  untiedTasks(Rounds);
  teams();
  return ok();
}
