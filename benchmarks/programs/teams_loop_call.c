// target teams loop whose body calls a trivial function should still use every
// thread. Compare with -DNOCALL.
#include "teams_loop_call.h"

#ifdef NOCALL
#define twice(x) (2 * (x))
#endif

static void fill(int n, int *v) {
#pragma omp target teams loop map(from : v[0 : n])
  for (int i = 0; i < n; i++)
    v[i] = twice(i);
}
