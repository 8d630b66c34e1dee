// Reductions over any number of teams, threads and iterations, and anywhere.
#include "../check.h"
#include "../on_gpu.h"
#include <omp.h>

static long triangle(long n) { return n * (n - 1) / 2; }

static long sum_on(int teams, int threads, int n) {
  long sum = 5;
#pragma omp target teams distribute parallel for num_teams(teams)              \
    thread_limit(threads) reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += i;
  return sum - 5;
}

static long sum_on_part(int threads, int parallel, int n) {
  long sum = 0;
#pragma omp target teams distribute parallel for num_teams(3)                  \
    num_threads(threads) if (parallel : parallel) reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += i;
  return sum;
}

static void largest_block(void) {
  long sum = 0;
#pragma omp target teams distribute parallel for num_teams(2)                  \
    thread_limit(1024) reduction(+ : sum)
  for (int i = 0; i < 3000; i++)
    sum += i;
  CHECK(sum == triangle(3000));
}

static void every_team_counts(int wanted) {
  long numbers = 0;
  int teams = 0;
#pragma omp target teams num_teams(wanted) thread_limit(3)                     \
    reduction(+ : numbers) reduction(max : teams)
#pragma omp parallel reduction(+ : numbers) reduction(max : teams)
  {
    numbers += omp_get_thread_num() == 0 ? omp_get_team_num() : 0;
    teams = omp_get_num_teams();
  }
  CHECK(teams == wanted && numbers == triangle(teams));
}

static int total;
#pragma omp declare target to(total)

__attribute__((noinline)) static void add_shared(int n) {
#pragma omp for reduction(+ : total)
  for (int i = 0; i < n; i++)
    total += i;
}

__attribute__((noinline)) static int add_nested(int n) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += i;
  return sum;
}

static void inside_a_region(void) {
  int sum = 0, wrong = 0;
#pragma omp target parallel map(sum, wrong) thread_limit(75)
  for (int round = 1; round <= 4; round++) {
#pragma omp for reduction(+ : sum)
    for (int i = 0; i < 100; i++)
      sum += add_nested(4);
    add_shared(100);
    if (sum != 600 * round || total != 4950 * round) {
#pragma omp atomic
      wrong++;
    }
#pragma omp barrier
  }
  CHECK(sum == 2400 && wrong == 0);
}

static float rounded_sum(void) {
  float sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 1; i < 5000; i++)
    sum += (i % 2 ? 1e4f : -1e4f) / i;
  return sum;
}

int main(void) {
  static const int sizes[] = {1, 2, 31, 32, 33, 63, 65, 97, 128};
  for (int k = 0; k < 9; k++) {
    CHECK(sum_on(sizes[8 - k] % 40, sizes[k], 1000) == triangle(1000));
    CHECK(sum_on(2, sizes[k], k) == triangle(k));
    CHECK(sum_on_part(sizes[k], k != 4, 1000) == triangle(1000));
  }
  largest_block();
  inside_a_region();
  // The host has fewer teams, and combines them in any order.
  if (on_gpu()) {
    CHECK(sum_on(1500, 2, 4000) == triangle(4000));
    every_team_counts(1024);
    every_team_counts(2100);
    float first = rounded_sum();
    for (int run = 0; run < 3; run++)
      CHECK(rounded_sum() == first);
  }
  return ok();
}
