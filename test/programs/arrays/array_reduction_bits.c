// Sums whose rounding depends on the order give the same bits at each launch,
// while the simulator's random orders differ from one launch to the next.
#include "../check.h"
#include "../on_gpu.h"
#include <string.h>

enum { N = 3000, Bins = 70, Wide = 3000 };
typedef struct {
  float bins[Bins], few[5], wide[Wide], total;
} Sums;

static void sum(Sums *sums) {
  float *bins = sums->bins, *few = sums->few, *wide = sums->wide, total = 0;
#pragma omp target teams distribute parallel for num_teams(16)                 \
    thread_limit(70) reduction(+ : bins[ : Bins], few[ : 5], total)
  for (int i = 0; i < N; i++) {
    float term = 1.0f / (1 + i * 37 % 1009);
    for (int j = 0; j < i % 3; j++)
      bins[(i * i + j) % Bins] += term;
    few[i % 5] += term;
    total += term;
  }
  sums->total = total;
#pragma omp target teams distribute parallel for num_teams(9)                  \
    reduction(+ : wide[ : Wide])
  for (int i = 0; i < N; i++)
    wide[i * i % Wide] += 1.0f / (1 + i);
}

int main(void) {
  static Sums first, again;
  int is_gpu = on_gpu();
  sum(&first);
  CHECK(first.total > 22 && first.total < 23 && first.wide[0] > 1);
  for (int run = 0; run < 3; run++) {
    memset(&again, 0, sizeof again);
    sum(&again);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): bits are the point
    CHECK(!is_gpu || !memcmp(&first, &again, sizeof first));
  }
  return ok();
}
