// private, firstprivate, lastprivate and linear on scalars and arrays.
#include "../check.h"
#include "../on_gpu.h"

enum { capacity = 600 };
static int out[capacity];

static void copies(int n) {
  int scratch = -1, table[4] = {2, 3, 5, 7};
  float scale = 0.5f;
  struct {
    char tag;
    double weight;
  } record = {9, 4};
#pragma omp target teams distribute parallel for private(scratch)              \
    firstprivate(table, scale, record) num_teams(2) map(from : out)
  for (int i = 0; i < n; i++) {
    scratch = table[i % 4];
    table[i % 4] = i;
    out[i] = table[i % 4] + scratch + record.tag + (int)(scale * record.weight);
    table[i % 4] = scratch;
  }
  CHECK(scratch == -1);
  for (int i = 0; i < n; i++)
    CHECK(out[i] == i + table[i % 4] + 11);
}

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define CHECK_LAST(...)                                                        \
  do {                                                                         \
    int last = -1, pair[2] = {-1, -1};                                         \
    PRAGMA(omp target __VA_ARGS__ lastprivate(last, pair) map(last, pair))     \
    for (int i = 0; i < n; i++) {                                              \
      last = 3 * i;                                                            \
      pair[0] = i;                                                             \
      pair[1] = -i;                                                            \
    }                                                                          \
    CHECK(last == 3 * (n - 1));                                                \
    CHECK(pair[0] == n - 1 && pair[1] == 1 - n);                               \
  } while (0)

static void last_values(int n) {
  CHECK_LAST(parallel for);
  CHECK_LAST(parallel for schedule(static));
  CHECK_LAST(parallel for schedule(monotonic : dynamic, 3));
  CHECK_LAST(teams distribute parallel for);
  CHECK_LAST(teams distribute parallel for num_teams(3) dist_schedule(static));
  CHECK_LAST(teams distribute parallel for num_teams(2) dist_schedule(static, 50) schedule(static, 3));
  CHECK_LAST(teams distribute parallel for num_teams(2) schedule(monotonic : dynamic));
  if (on_gpu()) {
  CHECK_LAST(parallel for simd num_threads(5));
  CHECK_LAST(teams distribute parallel for simd num_teams(2) thread_limit(7));
  }
}

static void loop_variables(int n) {
  int i = -1;
  long j = -1;
#pragma omp target teams distribute parallel for collapse(2) lastprivate(i, j) \
    map(i, j, out)
  for (i = 0; i < n; i++)
    for (j = 9; j > 0; j -= 4)
      if (j == 1)
        out[i] = i;
  CHECK(i == n && j == -3);

  int both = 40;
#pragma omp target parallel for firstprivate(both) lastprivate(both) map(out)
  for (int k = 0; k < n; k++)
    out[k] = both;
  for (int k = 0; k < n; k++)
    CHECK(out[k] == 40);

  int position = 10;
#pragma omp target map(position, out)
#pragma omp parallel for linear(position : 2)
  for (int k = 0; k < n; k++) {
    out[k] = position;
    position += 2;
  }
  CHECK(position == 10 + 2 * n);
  for (int k = 0; k < n; k++)
    CHECK(out[k] == 10 + 2 * k);

  int updated = 40;
#pragma omp target map(updated, out)
#pragma omp parallel for firstprivate(updated) lastprivate(updated)
  for (int k = 0; k < n; k++) {
    out[k] = updated;
    updated += k == n - 1;
  }
  CHECK(updated == 41);
  for (int k = 0; k < n; k++)
    CHECK(out[k] == 40);
}

// As with the runtime, each iteration finds the pointer as it was.
static void advanced_pointer(void) {
  enum { count = 1000 };
  static int values[count];
  int *p = values;
  if (!on_gpu())
    return;
#pragma omp target teams distribute parallel for num_teams(2) map(p[ : count])
  for (int i = 0; i < count; i++) {
    p += i;
    *p = i;
  }
  for (int i = 0; i < count; i++)
    CHECK(values[i] == i);
}

// Private variables must be all fresh or all carried.
static void state_in_memory_and_registers(void) {
  int ready = 0, table[8] = {1, 2, 3, 4, 5, 6, 7, 8};
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(32) \
    firstprivate(ready, table) map(from : out)
  for (int i = 0; i < capacity; i++) {
    for (int k = 0; k < 8 && !ready; k++)
      table[k] *= 10;
    ready = 1;
    out[i] = table[i % 8];
  }
  for (int i = 0; i < capacity; i++)
    CHECK(out[i] == 10 * (i % 8 + 1));
}

int main(void) {
  const int counts[] = {1, 32, 129, capacity};
  for (int k = 0; k < 4; k++) {
    copies(counts[k]);
    last_values(counts[k]);
    loop_variables(counts[k]);
  }
  advanced_pointer();
  state_in_memory_and_registers();
  return ok();
}
