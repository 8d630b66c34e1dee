// `teams distribute simd`, with more iterations than teams, and its clauses.
#include "../check.h"

int main(void) {
  enum { n = 7001 };
  static int visits[n];
  long sum = 5;
#pragma omp target teams distribute simd reduction(+ : sum) map(visits)
  for (int i = n - 1; i >= 0; i--) {
    visits[i]++;
    sum += i;
  }
  CHECK(sum == 5 + (long)n * (n - 1) / 2);

  unsigned last = 0;
#pragma omp target teams distribute simd num_teams(3) lastprivate(last)        \
    map(last, visits)
  for (unsigned i = 0; i < n; i += 4) {
    visits[i]++;
    last = i;
  }
  CHECK(last == n - 1);
  for (int i = 0; i < n; i++)
    CHECK(visits[i] == 1 + (i % 4 == 0));
  return ok();
}
