// Loops that only teams share out give the same results on a block's threads.
#include "../check.h"
#include <omp.h>

enum { large = 10000 };

__attribute__((noinline)) static int twice(int x) { return 2 * x; }

static void calls_and_reductions(int *a, int n) {
#pragma omp target teams loop map(a[ : large])
  for (int i = 0; i < n; i++)
    a[i] = twice(i);
  long sum = 1;
  int high = -1;
#pragma omp target teams distribute map(a[ : large]) reduction(+ : sum)        \
    reduction(max : high)
  for (int i = 0; i < n; i++) {
    sum += a[i];
    high = a[i] > high ? a[i] : high;
  }
  CHECK(sum == 1 + (long)n * (n - 1) && high == (n ? 2 * n - 2 : -1));
}

static void private_clauses(int *a) {
  int scratch[4], table[4] = {1, 2, 3, 4}, last = 0;
#pragma omp target teams distribute collapse(2) map(a[ : large], last)         \
    private(scratch) firstprivate(table) lastprivate(last)
  for (int i = 0; i < large / 50; i++)
    for (int j = 49; j >= 0; j--) {
      table[j % 4] += i;
      for (int k = 0; k < 4; k++)
        scratch[k] = table[k] + j;
      table[j % 4] -= i;
      last = a[i * 50 + j] = scratch[j % 4];
    }
  for (int x = 0; x < large; x++)
    CHECK(a[x] == x % 50 % 4 + 1 + x / 50 + x % 50);
  CHECK(last == large / 50);
}

static void one_team_is_sequential(int *a) {
  a[0] = 0;
#pragma omp target teams distribute num_teams(1) map(a[ : large])
  for (int i = 1; i < large; i++)
    a[i] = a[i - 1] + 1;
  CHECK(a[large - 1] == large - 1);
#pragma omp target teams distribute num_teams(1) dist_schedule(static, 64)     \
    map(a[ : large])
  for (int i = 1; i < large; i++)
    a[i] = a[i - 1] + 2;
  CHECK(a[large - 1] == 2 * (large - 1));
}

static void counters_of_teams(int *a) {
  for (int i = 0; i < large; i++)
    a[i] = 0;
#pragma omp target teams distribute map(a[ : large])
  for (int i = 0; i < large; i++)
    a[omp_get_team_num()]++;
  int sum = 0;
  for (int i = 0; i < large; i++)
    sum += a[i];
  CHECK(sum == large);
}

static void memory_of_teams(int *a) {
#pragma omp target teams distribute map(a[ : large])
  for (int i = 0; i < large; i++) {
    int scratch[8];
#pragma omp allocate(scratch) allocator(omp_pteam_mem_alloc)
    for (int k = 0; k < 8; k++)
      scratch[k] = i + k;
    a[i] = scratch[i % 8];
  }
  for (int i = 0; i < large; i++)
    CHECK(a[i] == i + i % 8);
}

static void one_thread(void) {
  int runs = 0, threads = 0;
#pragma omp target map(runs, threads)
  {
    runs += twice(1);
    threads = omp_get_num_threads();
  }
  CHECK(runs == 2 && threads == 1);
}

int main(void) {
  int *a = NEW(int, large);
  static const int sizes[] = {0, 1, 33, 1025, 3201, large};
  for (int k = 0; k < 6; k++)
    calls_and_reductions(a, sizes[k]);
  private_clauses(a);
  one_team_is_sequential(a);
  counters_of_teams(a);
  one_thread();
  memory_of_teams(a);
  return ok();
}
