// Lowered kernels and kernels that keep the runtime call the same helpers.
#include "../check.h"
#include <omp.h>

enum { n = 200 };

__attribute__((noinline)) static void triple(int *value) { *value *= 3; }

// Is 3 * i + level wherever the queries agree with each other.
__attribute__((noinline)) static int term(int i) {
  triple(&i);
  return i + omp_get_level() + (omp_get_thread_num() >= omp_get_num_threads());
}

static void add_terms(int *out) {
#pragma omp for
  for (int i = 0; i < n; i++)
    out[i] += 3 * i + omp_get_level();
}

static void verify(int *out, int level) {
  for (int i = 0; i < n; i++) {
    CHECK(out[i] == 3 * i + level);
    out[i] = 0;
  }
}

static int negate(int x) { return -x; }
static int keep(int x) { return x; }

int main(void) {
  int out[n] = {0};
#pragma omp target parallel for map(out)
  for (int i = 0; i < n; i++)
    out[i] = term(i);
  verify(out, 1);

  long sum = 0;
#pragma omp target parallel for reduction(+ : sum) map(sum)
  for (int i = 0; i < n; i++)
    sum += term(i);
  CHECK(sum == 3 * n * (n - 1) / 2 + n);

#pragma omp target map(out)
  for (int i = 0; i < n; i++)
    out[i] = term(i);
  verify(out, 0);

#pragma omp target parallel for map(out)
  for (int i = 0; i < n; i++) {
    int (*sign)(int) = i % 2 ? negate : keep;
    out[i] = sign(i % 2 ? -term(i) : term(i));
  }
  verify(out, 1);

#pragma omp target parallel map(out)
  add_terms(out);
  verify(out, 1);

#pragma omp target map(out)
  {
    out[0] = term(0);
#pragma omp parallel
    add_terms(out);
  }
  verify(out, 1);
  return ok();
}
