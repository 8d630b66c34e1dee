// Calls to helpers, math functions, printf and assert.
#include "../check.h"
#include <assert.h>
#include <math.h>
#include <omp.h>

enum { n = 300 };

struct Triple {
  long values[3];
};

#pragma omp declare target
static const int primes[4] = {2, 3, 5, 7};
#pragma omp end declare target

static int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }

__attribute__((noinline)) static void fill(int *values, int count, int seed) {
  for (int k = 0; k < count; k++)
    values[k] = seed * primes[k % 4] + k;
}

static int pick(int seed) {
  int values[16];
  fill(values, 16, seed);
  return values[seed % 16];
}

__attribute__((noinline)) static struct Triple rotate(struct Triple t) {
  return (struct Triple){{t.values[1], t.values[2], t.values[0]}};
}

static long compute(int i) {
  struct Triple t = rotate((struct Triple){{i, gcd(i, 360), pick(i)}});
  return t.values[0] * 1000000 + t.values[1] * 1000 + t.values[2];
}

static int thread_after(int calls);
__attribute__((noinline)) static int relay(int calls) {
  return thread_after(calls) - 1;
}
static int thread_after(int calls) {
  return calls ? relay(calls - 1) + 1 : omp_get_thread_num();
}

static double curve(double x) {
  int exponent;
  double fraction = frexp(x + 1, &exponent);
  return sin(x) * exp(-x) + sqrt(x) + pow(x, 1.5) + fmaxf(logf(x + 1), 0.5f) +
         fraction * exponent;
}

int main(void) {
  long out[n];
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(32) \
    map(from : out)
  for (int i = 0; i < n; i++)
    out[i] = compute(i);
  for (int i = 0; i < n; i++)
    CHECK(out[i] == compute(i));

#pragma omp target teams distribute parallel for map(from : out)
  for (int i = 0; i < n; i++) {
    int own[5];
    fill(own, 5, i);
    out[i] = own[4] + thread_after(i % 4) - omp_get_thread_num();
  }
  for (int i = 0; i < n; i++)
    CHECK(out[i] == 2 * i + 4);

  double points[n];
#pragma omp target teams distribute parallel for simd map(from : points)
  for (int i = 0; i < n; i++)
    points[i] = curve(i / 64.0);
  for (int i = 0; i < n; i++)
    CHECK(fabs(points[i] - curve(i / 64.0)) < 1e-5);

#pragma omp target teams distribute parallel for map(out)
  for (int i = 0; i < n; i++) {
#ifndef __AMDGPU__ // There these need a C library for the device.
    assert(out[i] == 2 * i + 4);
    if (i == 123)
      printf("iteration %d holds %ld\n", i, out[i]);
#endif
    out[i] = -i;
  }
  for (int i = 0; i < n; i++)
    CHECK(out[i] == -i);
  return ok();
}
