// A local that other threads reach stays visible to them.
#include "../check.h"
#include <omp.h>

enum { max_threads = 64 };

__attribute__((noinline)) static void publish(int **slot, int *value) {
  *slot = value;
}

static int read_leader(int **slot) {
  int own = 100 + omp_get_thread_num(), *address = &own;
#pragma omp master
  publish(slot, address);
#pragma omp barrier
  int result = **slot;
#pragma omp barrier
  return result;
}

int main(void) {
  int *slot[1], seen[max_threads], threads = 0;
#pragma omp target parallel num_threads(max_threads) map(alloc : slot)         \
    map(seen, threads)
  {
    seen[omp_get_thread_num()] = read_leader(slot);
#pragma omp master
    threads = omp_get_num_threads();
  }
  CHECK(threads > 0);
  for (int t = 0; t < threads; t++)
    CHECK(seen[t] == 100);

#pragma omp target teams distribute parallel for map(from : seen)
  for (int i = 0; i < max_threads; i++) {
    int own = i, *alias;
    publish(&alias, &own);
    seen[i] = *alias;
  }
  for (int i = 0; i < max_threads; i++)
    CHECK(seen[i] == i);
  return ok();
}
