// Stock passes that run later leave alone what threads hand each other.
#include "../check.h"
#include <omp.h>

enum { width = 64 };
static int first[width], second[width], out[width];
#pragma omp declare target(first, second)

__attribute__((noinline)) static void fill(int *cells, int count, int start) {
  for (int i = 0; i < count; i++)
    cells[i] = start + i;
}

static void through_calls_on_globals(int count) {
#pragma omp target map(out)
  {
    fill(first, count, 1);
    fill(second, count, 100);
#pragma omp parallel for
    for (int i = 0; i < count; i++)
      out[i] = first[i] + second[i];
  }
  for (int i = 0; i < count; i++)
    CHECK(out[i] == 101 + 2 * i);
}

static void through_a_variable_of_the_team(void) {
  int threads = 0, start = out[0];
#pragma omp target teams num_teams(1) thread_limit(width) map(out, threads)
  {
    int chosen;
#pragma omp allocate(chosen) allocator(omp_pteam_mem_alloc)
#pragma omp parallel
    {
      int me = omp_get_thread_num(), mine = out[me];
      if (me == 0)
        chosen = mine, threads = omp_get_num_threads();
#pragma omp barrier
      out[me] = chosen;
    }
  }
  for (int i = 0; i < threads; i++)
    CHECK(out[i] == start);
}

int main(int argc, char **argv) {
  through_calls_on_globals(size(argc, argv, width));
  through_a_variable_of_the_team();
  return ok();
}
