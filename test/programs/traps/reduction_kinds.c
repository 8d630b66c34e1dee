// Several variables, narrow types, start values that are not the identity, a
// partial warp, a user's combiner.
#include "../check.h"
typedef struct {
  float value;
  int index;
} Best;
#pragma omp declare reduction(                                                 \
        best:Best : omp_out = omp_in.value > omp_out.value ? omp_in : omp_out) \
    initializer(omp_priv = {-1, -1})
int main(void) {
  enum { n = 4999 };
  int low = 3, all = 1, bins[4] = {100, 0, 0, 0};
  unsigned char bits = 0x80;
  double high = -1e300;
  Best best = {-1, -1};
#pragma omp target teams distribute parallel for thread_limit(45)              \
    reduction(min : low) reduction(&& : all) reduction(| : bits)               \
    reduction(max : high) reduction(best : best)
  for (int i = 0; i < n; i++) {
    low = i + 5 < low ? i + 5 : low;
    all = all && i != 4000;
    bits |= 1 << i % 3;
    high = -1.0 - i > high ? -1.0 - i : high;
    float value = i * 7 % n;
    if (value > best.value)
      best = (Best){value, i};
  }
  CHECK(low == 3 && !all && bits == 0x87 && high == -1);
  CHECK(best.value == n - 1 && best.index * 7 % n == n - 1);
#pragma omp target teams distribute parallel for reduction(+ : bins[ : 4])
  for (int i = 0; i < n; i++)
    bins[i % 4]++;
  CHECK(bins[0] == 1350 && bins[1] == 1250 && bins[3] == 1249);
  return ok();
}
