// Barriers and the worksharing constructs inside `target parallel`.
#include "../check.h"
#include <omp.h>

enum { n = 300, max_threads = 128 };

__attribute__((noinline)) static void reverse(int *to, const int *from) {
#pragma omp for
  for (int i = 0; i < n; i++)
    to[i] = from[n - 1 - i] + 1;
}

static void barriers(int wanted) {
  int ring[max_threads], threads = 0;
#pragma omp target parallel num_threads(wanted) map(from : ring) map(threads)
  {
    int self = omp_get_thread_num(), size = omp_get_num_threads();
    ring[self] = self;
    for (int round = 0; round < 5; round++) {
#pragma omp barrier
      int neighbour = ring[(self + 1) % size];
#pragma omp barrier
      ring[self] = neighbour;
    }
#pragma omp master
    threads = size;
  }
  CHECK(0 < threads && threads <= wanted);
  for (int t = 0; t < threads; t++)
    CHECK(ring[t] == (t + 5) % threads);
}

static void loops(int wanted) {
  int a[n], b[n];
#pragma omp target thread_limit(max_threads) map(from : a, b)
#pragma omp parallel num_threads(wanted)
  {
#pragma omp for schedule(dynamic, 4)
    for (int i = 0; i < n; i++)
      a[i] = i;
    for (int round = 0; round < 2; round++) {
      reverse(b, a);
      reverse(a, b);
    }
    // The same static schedule gives a thread the same iterations.
#pragma omp for schedule(static) nowait
    for (int i = 0; i < n; i++)
      b[i] = 2 * a[i];
#pragma omp for schedule(static) nowait
    for (int i = 0; i < n; i++)
      a[i] += b[i];
  }
  for (int i = 0; i < n; i++)
    CHECK(a[i] == 3 * (i + 4));
}

static void one_thread(int wanted) {
  int single = 0, masked = 0, threads = 0, last = 0, parts[3] = {0},
      seen[max_threads];
#pragma omp target parallel num_threads(wanted)                                \
    map(single, masked, threads, last, parts, seen)
  {
#pragma omp single
    single += 10;
    seen[omp_get_thread_num()] = single;
#pragma omp masked filter(1)
    masked += 100 + omp_get_thread_num();
#pragma omp sections lastprivate(last)
    {
      last = ++parts[0];
#pragma omp section
      last = parts[1] += 2;
#pragma omp section
      last = parts[2] += 3;
    }
#pragma omp single nowait
    threads = omp_get_num_threads() + last - parts[0] - parts[1];
  }
  CHECK(0 < threads && threads <= wanted);
  CHECK(single == 10 && masked == (threads > 1 ? 101 : 0) && last == 3);
  CHECK(parts[0] == 1 && parts[1] == 2 && parts[2] == 3);
  for (int t = 0; t < threads; t++)
    CHECK(seen[t] == 10);
}

// Each thread is a team of its own in the inner region.
static void nested(void) {
  int table[20][15] = {{0}};
#pragma omp target parallel for schedule(dynamic, 2) map(table)
  for (int i = 0; i < 20; i++) {
#pragma omp parallel num_threads(1)
    {
#pragma omp for schedule(dynamic, 4)
      for (int j = 0; j < i % 15; j++)
        table[i][j] += i + j;
#pragma omp single
      table[i][14]--;
    }
  }
  for (int i = 0; i < 20; i++)
    for (int j = 0; j < 15; j++)
      CHECK(table[i][j] == (j == 14 ? -1 : j < i % 15 ? i + j : 0));
}

int main(void) {
  const int sizes[] = {1, 2, 37, 64};
  for (int k = 0; k < 4; k++) {
    barriers(sizes[k]);
    loops(sizes[k]);
    one_thread(sizes[k]);
  }
  nested();
  return ok();
}
