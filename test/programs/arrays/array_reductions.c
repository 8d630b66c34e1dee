// Reductions of arrays, in each of the ways that their copies can be kept.
#include "../check.h"
#include "../on_gpu.h"
#include <math.h>
#include <omp.h>

enum { N = 1531, Bins = 100 };
static int keys[N];

// Few teams, so that a thread has several iterations.
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define LOOP(...)                                                              \
  PRAGMA(omp target teams distribute parallel for num_teams(3)                 \
             map(to : keys) __VA_ARGS__)

// Runs `body` under `directive` and in order, and compares the arrays `a`.
#define COMPARE(type, count, start, directive, ...)                            \
  do {                                                                         \
    type a[count], expected[count];                                            \
    for (int e = 0; e < count; e++)                                            \
      a[e] = expected[e] = start;                                              \
    directive for (int i = 0; i < N; i++) { __VA_ARGS__; }                     \
    for (int i = 0; i < N; i++) {                                              \
      type *a = expected;                                                      \
      __VA_ARGS__;                                                             \
    }                                                                          \
    for (int e = 0; e < count; e++)                                            \
      CHECK(a[e] == expected[e]);                                              \
  } while (0)

static void integers(void) {
  COMPARE(int, Bins, e, LOOP(reduction(+ : a)), a[keys[i]]++, a[i % 7] -= i);
  COMPARE(long, Bins, 900, LOOP(reduction(max : a)),
          if (i > a[keys[i]]) a[keys[i]] = i);
  COMPARE(unsigned, Bins, 50, LOOP(reduction(min : a)),
          a[keys[i]] = a[keys[i]] < i ? a[keys[i]] : i);
  COMPARE(unsigned char, 3 * Bins, e, LOOP(reduction(+ : a)),
          a[keys[i] * 3] += i);
  COMPARE(unsigned, Bins, 3, LOOP(reduction(* : a)), a[keys[i]] *= i | 1);
}

static void reals(void) {
  COMPARE(double, Bins, e, LOOP(reduction(+ : a) thread_limit(45)),
          if (i % 3) a[keys[i]] += i * 0.5;
          else a[5] -= 1);
  COMPARE(float, Bins, -9, LOOP(reduction(max : a)),
          if (-i > a[keys[i]]) a[keys[i]] = -i);
  COMPARE(double, 9, 40, LOOP(reduction(min : a)),
          a[keys[i] % 9] = fmin(a[keys[i] % 9], i));
  COMPARE(double _Complex, Bins, e, LOOP(reduction(+ : a)),
          a[keys[i]] += __builtin_complex(1.0, 1.0 * i));
}

static void inner_loops(void) {
  COMPARE(double, Bins, 1, LOOP(reduction(+ : a)),
          for (int j = 0; j < 9; j++) a[j * 11] += i + j);
  COMPARE(double, Bins, 1, LOOP(reduction(+ : a)), a[0] += 1;
          for (int j = 0; j < keys[i] % 4; j++) for (int k = 0; k < j; k++)
              a[(keys[i] + k) % Bins] += j);
  COMPARE(double, 40, 1, LOOP(reduction(+ : a)),
          for (int j = 0; j < 4; j++) a[keys[i] % 10 * 4 + j] += i);
}

// These are not updates with the reduction's operator.
static void other_accesses(void) {
  COMPARE(int, Bins, 0, LOOP(reduction(| : a)), a[keys[i] / 2] = 1);
  COMPARE(int, Bins, 0, LOOP(reduction(+ : a)),
          a[keys[i]] = a[keys[i]] + (a[keys[i]] >= 0));
  COMPARE(int, Bins, 1, LOOP(reduction(&& : a)),
          a[keys[i]] = a[keys[i]] && i != 77);
}

static void constructs(void) {
  if (on_gpu())
  COMPARE(double, Bins, e,
          PRAGMA(omp target teams distribute parallel for simd map(to : keys)
                     num_teams(3) reduction(+ : a)),
          a[keys[i]] += i);
  COMPARE(
      double, Bins, e,
      LOOP(reduction(+ : a) dist_schedule(static, 200) schedule(dynamic, 3)),
      a[keys[i]] += i);
  COMPARE(double, Bins, e,
          PRAGMA(omp target parallel for map(to : keys) map(a)
                     reduction(+ : a)),
          a[keys[i]] += i);
  COMPARE(double, Bins, e, LOOP(reduction(+ : a)),
          a[keys[i]] += omp_get_team_num() >= 0);
}

static void sections(int first, int n) {
  double *sums = NEW(double, 3 * Bins), total = 1;
  int counts[4][Bins] = {{7}}, high = -1;
#pragma omp target teams distribute parallel for map(to : keys)                \
    reduction(+ : sums[first : Bins], total, counts) reduction(max : high)     \
    num_teams(17) thread_limit(40)
  for (int i = 0; i < n; i++) {
    sums[first + keys[i]] += 2;
    counts[i % 4][keys[i]]++;
    total += 1;
    high = i > high ? i : high;
  }
  CHECK(total == n + 1 && high == n - 1);
  counts[0][0] -= 7;
  for (int i = 0; i < n; i++)
    sums[first + keys[i]] -= 2, counts[i % 4][keys[i]]--;
  for (int e = 0; e < 3 * Bins; e++)
    CHECK(sums[e] == 0 && counts[e / Bins][e % Bins] == 0);
  free(sums);
}

// Each run of the inner construct starts with a fresh copy.
static void construct_in_a_loop(void) {
  int a[64] = {0};
#pragma omp target teams num_teams(1) thread_limit(64) reduction(+ : a)
#pragma omp parallel
  for (int t = 0; t < 3; t++) {
#pragma omp for reduction(+ : a)
    for (int i = 0; i < 64; i++)
      a[i] = 1;
  }
  CHECK(a[5] == 3);
}

int main(void) {
  for (int i = 0; i < N; i++)
    keys[i] = i < 100 ? 3 : (i * i + i / 3) % Bins;
  integers();
  reals();
  inner_loops();
  other_accesses();
  constructs();
  sections(0, 0);
  sections(Bins + 3, N);
  construct_in_a_loop();
  return ok();
}
