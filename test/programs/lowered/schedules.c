// Every schedule runs each iteration once, on the thread that OpenMP promises.
#include "../check.h"
#include "../on_gpu.h"
#include <limits.h>
#include <omp.h>

enum { capacity = 700 };
static struct Visit {
  int hits, thread, threads;
} visits[capacity];

static void visit(struct Visit *v) {
  v->hits++;
  v->thread = omp_get_thread_num();
  v->threads = omp_get_num_threads();
}

static void verify(int n) {
  for (int i = 0; i < capacity; i++) {
    CHECK(visits[i].hits == (i < n));
    CHECK(i >= n || visits[i].thread < visits[i].threads);
    visits[i].hits = 0;
  }
}

static void verify_chunks(int n, long chunk) {
  verify(n);
  for (int i = 0; i < n; i++)
    CHECK(visits[i].thread == visits[i - i % chunk].thread);
}

static void verify_round_robin(int n, long chunk) {
  verify(n);
  for (int i = 0; i < n; i++)
    CHECK(visits[i].thread == i / chunk % visits[i].threads);
}

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define RUN(type, ...)                                                         \
  PRAGMA(omp target parallel for map(visits) __VA_ARGS__)                      \
  for (type i = 0; i < (type)n; i++)                                           \
  visit(&visits[i])

static void chunked(int n, int chunk) {
  RUN(int, schedule(static, chunk));
  verify_round_robin(n, chunk);
  RUN(unsigned, schedule(monotonic : static, chunk) num_threads(5));
  verify_round_robin(n, chunk);
  RUN(long, schedule(static, (long)chunk * chunk));
  verify_round_robin(n, (long)chunk * chunk);
  RUN(int, schedule(dynamic, chunk));
  verify_chunks(n, chunk);
  RUN(size_t, schedule(monotonic : dynamic, chunk) num_threads(3));
  verify_chunks(n, chunk);
  RUN(unsigned, schedule(nonmonotonic : guided, chunk));
  verify(n);
  if (on_gpu()) {
    RUN(int, schedule(simd : static, chunk));
    verify(n);
  }
}

static void unchunked(int n) {
  RUN(int, schedule(static, 1));
  verify_round_robin(n, 1);
  RUN(int, schedule(static) num_threads(7));
  verify(n);
  for (int i = 1; i < n; i++)
    CHECK(visits[i].thread >= visits[i - 1].thread);
  RUN(int, schedule(dynamic));
  verify(n);
  RUN(long, schedule(guided));
  verify(n);
  RUN(unsigned, schedule(auto));
  verify(n);
  RUN(int, schedule(runtime));
  verify(n);
}

int main(void) {
  const int counts[] = {0, 3, capacity};
  for (int k = 0; k < 3; k++) {
    unchunked(counts[k]);
    chunked(counts[k], 1);
    chunked(counts[k], 3);
    chunked(counts[k], 1 << 20);
  }
  // The host's runtime overflows on a chunk like this.
  if (on_gpu()) {
    chunked(capacity, 1 << 30);
    chunked(capacity, INT_MAX);
  }
  return ok();
}
