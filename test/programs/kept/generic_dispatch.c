// Dynamic schedules in kernels that stay in generic mode, where the runtime
// lets the initial thread run ahead of its region.
#include "../check.h"

enum { count = 100 };

static int next(int x) { return x + 1; }
#pragma omp declare target to(next)

int main(void) {
  int cells[count] = {0}, step = 0;
  long last = 0;
#pragma omp target map(cells, step, last)
  for (int round = 0; round < 3; round++) {
    int (*volatile callee)(int) = next;
    step = callee(step);
#pragma omp parallel for schedule(dynamic, 3) if (round != 1)
    for (int i = 0; i < count; i++)
      cells[i] += step;
#pragma omp parallel for schedule(guided) num_threads(32) lastprivate(last)
    for (long i = 0; i < count; i++)
      last = i + cells[i]++;
  }
  for (int i = 0; i < count; i++)
    CHECK(cells[i] == 9);
  CHECK(last == count - 1 + 8);
  return ok();
}
