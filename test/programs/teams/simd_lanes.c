// `simd` loops on a team's threads, or on the whole grid, keep their results.
#include "../check.h"
#include "../on_gpu.h"
#include <math.h>

enum { room = 3000 };
static const int sizes[] = {0, 1, 31, 256, 257, room - 1};

static void reset(float *a) {
  for (int i = 0; i < 2 * room; i++)
    a[i] = i % 13;
}

// The arrays lie `shift` apart, so `simd` must keep a forward dependence.
static void arrays_that_may_overlap(float *a, int n, int shift) {
  reset(a);
  float *x = a + shift, *y = a;
#pragma omp target data map(a[ : 2 * room])
#pragma omp target
#pragma omp simd
  for (int i = 0; i < n; i++)
    y[i] += 2 * x[i];
  for (int i = 0; i < room; i++)
    CHECK(a[i] == i % 13 + (i < n ? 2 * ((i + shift) % 13) : 0));
}

static float root(float x) { return sqrtf(x * x); }

static void loop_with_calls_and_a_condition(float *a, int n) {
  reset(a);
  float *x = a + room;
#pragma omp target map(a[ : room], x[ : room])
#pragma omp loop
  for (long i = n - 1; i >= 0; i--)
    if (x[i] > 3)
      a[i] = root(x[i]);
  for (int i = 0; i < room; i++)
    CHECK(a[i] == (i < n && x[i] > 3 ? x[i] : i % 13));
}

static void store_then_load(float *a, int n) {
  reset(a);
  int last = -1;
#pragma omp target simd map(a[ : 2 * room], last) lastprivate(last)
  for (last = 0; last < n; last++) {
    a[last + 1] = last;
    a[room + last] = a[last];
  }
  CHECK(last == n || n == 0);
  for (int i = 1; i < n; i++)
    CHECK(a[room + i] == i - 1);
}

// With a stride of 0, the last iteration has to win.
static void strided_store(float *a, int n, int stride) {
  reset(a);
#pragma omp target simd map(a[ : 2 * room])
  for (int i = 0; i < n; i++)
    a[i * stride] = i;
  for (int i = 0; i < n; i++)
    CHECK(a[i * stride] == (stride ? i : n - 1));
}

static void two_loops_and_sequential_code(float *a, int n) {
  reset(a);
  int runs = 0, high = -5;
  double sum = 7;
#pragma omp target map(a[ : 2 * room], runs, sum, high)
  {
    runs++;
#pragma omp simd
    for (int i = 0; i < n; i++)
      a[i] = i;
    double total = 0;
    int most = high;
#pragma omp simd reduction(+ : total) reduction(max : most)
    for (int i = 0; i < n; i++) {
      int value = a[n - 1 - i];
      total += value;
      most = value > most ? value : most;
    }
    sum += total, high = most;
  }
  CHECK(runs == 1 && sum == 7 + n * (n - 1) / 2 && high == (n ? n - 1 : -5));
}

static void inner_loop_that_reads(float *a, int n) {
  reset(a);
  float *y = a + room;
#pragma omp target map(a[ : room], y[ : room])
#pragma omp loop
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = i; k < n && k < i + i % 5; k++)
      sum += a[k];
    y[i] = sum;
  }
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = i; k < n && k < i + i % 5; k++)
      sum += a[k];
    CHECK(y[i] == sum);
  }
}

// Few rows get a block each, and many a warp.
static void rows_over_teams(int rows, int width) {
  int *m = NEW(int, (long)rows *width + 1), *sums = NEW(int, rows);
#pragma omp target teams distribute map(m[ : rows * width], sums[ : rows])
  for (int r = 0; r < rows; r++) {
    int *row = m + r * width, sum = r;
#pragma omp simd
    for (int k = 0; k < width; k++)
      row[k] += r + k;
#pragma omp simd reduction(+ : sum)
    for (int k = r % 3; k < width; k++)
      sum += row[width - 1 - k];
    sums[r] = sum;
  }
  for (int r = 0; r < rows; r++) {
    int count = width > r % 3 ? width - r % 3 : 0;
    CHECK(sums[r] == r + count * r + count * (count - 1) / 2);
  }
  free(m), free(sums);
}

static void loops_that_stay_sequential(float *a, int n) {
  reset(a);
#pragma omp target simd map(a[ : 2 * room])
  for (int i = 0; i < n; i++)
    a[i / 4] = i;
  for (int i = 3; i < n; i += 4)
    CHECK(a[i / 4] == i);

#pragma omp target simd map(a[ : 2 * room])
  for (int i = 0; i < n; i++) {
    float scratch[8];
    for (int k = 0; k < 8; k++)
      scratch[k] = i + k;
    a[i] = scratch[i % 8];
  }
  for (int i = 0; i < n; i++)
    CHECK(a[i] == i + i % 8);

  a[0] = a[1] = 0;
#pragma omp target simd safelen(2) map(a[ : 2 * room])
  for (int i = 2; i < n; i++)
    a[i] = a[i - 2] + 1;
  for (int i = 0; i < n; i++)
    CHECK(a[i] == (float)(i >> 1));
}

// Every thread needs the result, here to store it and to branch on it.
static void extremes_for_all(float *a, int n) {
  reset(a);
#pragma omp target map(a[ : 2 * room])
  {
    float high = -1, low = 99;
    int sum = 0;
#pragma omp simd reduction(max : high) reduction(min : low) reduction(+ : sum)
    for (int i = 0; i < n; i++) {
      if (a[i] > high)
        high = a[i];
      low = fminf(low, a[i] + 2);
      sum += 1;
    }
    if (sum == n)
#pragma omp simd
      for (int i = 0; i < n; i++)
        a[room + i] = high * 100 + low + sum;
  }
  for (int i = 0; i < n; i++)
    CHECK(a[room + i] == 1202 + n);
}

static void restricted(float *restrict a, float *restrict b, int n) {
  a[0] = 4;
#pragma omp target map(a[ : 1], b[ : n])
  {
    float old = a[0];
    a[0] = old + 1;
#pragma omp simd
    for (int i = 0; i < n; i++)
      b[i] = a[0] * 10 + old;
  }
  for (int i = 0; i < n; i++)
    CHECK(b[i] == 54);
}

static void guarded_division(float *a, unsigned long n, unsigned long d) {
  reset(a);
#pragma omp target simd map(a[ : 2 * room])
  for (unsigned long i = 0; i < n; i++)
    if (d)
      a[i * (6 / d)] = -1;
  CHECK(a[2] == (d ? -1 : 2));
}

static void ordered_dependence(float *a, int n) {
  if (!on_gpu())
    return;
  a[0] = 0;
#pragma omp target simd map(a[ : room])
  for (int i = 1; i < n; i++) {
#pragma omp ordered simd
    a[i] = a[i - 1] + 1;
  }
  CHECK(a[n - 1] == n - 1);
}

int main(void) {
  float *a = NEW(float, 2 * room);
  for (int k = 0; k < 6; k++) {
    store_then_load(a, sizes[k]);
    two_loops_and_sequential_code(a, sizes[k]);
    inner_loop_that_reads(a, sizes[k]);
    loops_that_stay_sequential(a, sizes[k]);
  }
  arrays_that_may_overlap(a, room, room);
  arrays_that_may_overlap(a, 700, 1);
  arrays_that_may_overlap(a, 0, 0);
  loop_with_calls_and_a_condition(a, 1001);
  strided_store(a, 1001, 2);
  strided_store(a, 1001, 0);
  extremes_for_all(a, 300);
  restricted(a, a + room, 300);
  guarded_division(a, 100, 0);
  guarded_division(a, 100, 3);
  ordered_dependence(a, 100);
  rows_over_teams(5, 300);
  rows_over_teams(3, 1);
  rows_over_teams(6500, 35);
  return ok();
}
