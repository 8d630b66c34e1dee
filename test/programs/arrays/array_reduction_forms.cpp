// Large reductions with the program's own types and operators, of arrays too
// large for shared memory, and in constructs other than the combined one.
#include "../check.h"
#include <algorithm>
#include <complex>

constexpr int N = 700, Bins = 70;

struct Best {
  float value = -2;
  short index = -2;
};
#pragma omp declare reduction(                                                 \
        best:Best : omp_out = omp_in.value > omp_out.value ? omp_in : omp_out) \
    initializer(omp_priv = Best{-1, -1})
#pragma omp declare reduction(most:int : omp_out =                             \
                                  omp_in > omp_out ? omp_in : omp_out)         \
    initializer(omp_priv = omp_orig)

struct Table {
  int counts[Bins];
};
static void add(Table &to, const Table &from) {
  for (int e = 0; e < Bins; e++)
    to.counts[e] += from.counts[e];
}
#pragma omp declare reduction(add:Table : add(omp_out, omp_in))                \
    initializer(omp_priv = Table{})

static void own_operators() {
  Best best[Bins], overall;
  int most[Bins];
  for (int &element : most)
    element = N - 5;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(50) \
    reduction(best : best, overall) reduction(most : most)
  for (int i = 0; i < N; i++) {
    if (i > best[i % Bins].value)
      best[i % Bins] = {float(i), short(i)};
    overall = {float(i), short(i)};
    most[i % Bins] = i > most[i % Bins] ? i : most[i % Bins];
  }
  CHECK(overall.index == N - 1);
  for (int e = 0; e < Bins; e++) {
    int last = N - Bins + e;
    CHECK(best[e].index == last && most[e] == (last < N - 5 ? N - 5 : last));
  }

  Table table = {{1}};
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(70) \
    reduction(add : table)
  for (int i = 0; i < N; i++)
    table.counts[i % Bins]++;
  for (int e = 0; e < Bins; e++)
    CHECK(table.counts[e] == N / Bins + !e);

  std::complex<double> waves[20];
#pragma omp target teams distribute parallel for num_teams(2)                  \
    reduction(+ : waves)
  for (int i = 0; i < N; i++)
    waves[i % 20] += std::complex<double>(1, i % 20);
  for (int e = 0; e < 20; e++)
    CHECK(waves[e] == std::complex<double>(N / 20, N / 20 * e));
}

template <typename T, int Count> static void beyond_shared_memory() {
  T *a = NEW(T, Count + 2);
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(33) \
    reduction(+ : a[1 : Count])
  for (int i = 0; i < N; i++)
    a[Count - i / 2] += 1;
  for (int e = 0; e < Count + 2; e++)
    CHECK(a[e] == (e <= Count && e > Count - N / 2 ? 2 : 0));
  free(a);
}

static void count(double *bins, int i) { bins[i % Bins] += 1; }

static void constructs(int threads) {
  double a[Bins] = {};
#pragma omp target teams distribute reduction(+ : a)
  for (int i = 0; i < 2 * Bins; i++)
    a[i % Bins] += N / Bins / 2;
#pragma omp target teams distribute parallel for num_teams(2) reduction(+ : a)
  for (int i = 0; i < N; i++)
    count(a, i);
#pragma omp target teams distribute parallel for num_teams(2)                  \
    num_threads(threads) reduction(+ : a)
  for (int i = 0; i < N; i++)
    a[i % Bins] += 1;
#pragma omp target teams distribute parallel for num_teams(                    \
        2) if (parallel : threads > 100) reduction(+ : a)
  for (int i = 0; i < N; i++)
    a[i % Bins] += 1;
#pragma omp target teams map(a) num_teams(1) thread_limit(128)
#pragma omp parallel for num_threads(threads) reduction(+ : a)
  for (int i = 0; i < N; i++)
    a[i % Bins] += 1;
#pragma omp target teams num_teams(1) thread_limit(128) reduction(+ : a)
#pragma omp parallel num_threads(threads) reduction(+ : a)
  {
#pragma omp for
    for (int i = 0; i < N; i++)
      a[i % Bins] += 1;
  }
#pragma omp target parallel map(a) num_threads(100)
  {
#pragma omp for reduction(+ : a)
    for (int i = 0; i < N; i++)
      a[i % Bins] += 1;
#pragma omp for reduction(+ : a)
    for (int i = 0; i < N; i++)
      a[i % Bins] += 1;
  }
  for (int e = 0; e < Bins; e++)
    CHECK(a[e] == 8 * N / Bins);

  // The levels have different operators, so one cannot stand in for the other.
  int most[Bins] = {};
#pragma omp target teams num_teams(1) reduction(+ : most)
#pragma omp parallel for reduction(max : most)
  for (int i = 0; i < N; i++)
    most[i % Bins] = std::max(most[i % Bins], i);
  for (int e = 0; e < Bins; e++)
    CHECK(most[e] == N - Bins + e);
}

int main() {
  own_operators();
  beyond_shared_memory<long, 5200>();
  beyond_shared_memory<double, 2600>();
  constructs(45);
  return ok();
}
