// Loads see the stores that they should, wherever the arguments lie in one
// array, and pointers in memory still reach the stack.
#include "../check.h"

enum { Size = 256, Middle = Size / 2 };

// Defines a loop for both sides. One iteration runs, so that overlap is not a
// race.
#define LOOP(name, ...)                                                        \
  static void name##_on_host(int n, int s, float *c, float *a, float *b) {     \
    int i = 0;                                                                 \
    __VA_ARGS__                                                                \
  }                                                                            \
  __attribute__((noinline)) static void name(int count, int n, int s,          \
                                             float *c, float *a, float *b) {   \
    _Pragma("omp target teams distribute parallel for") for (int i = 0;        \
                                                             i < count; i++) { \
      __VA_ARGS__                                                              \
    }                                                                          \
  }

// clang-format off
LOOP(strided, for (int k = 0; k < n; k++) c[k * s + i] = a[i] + b[k];)
LOOP(backward, for (long k = n; k > 0; k--) c[-k] += a[i] - *b;)
LOOP(two_stores, for (int k = 0; k < n; k++) c[k] = a[i] + 1, b[k * s] = a[i] + 2;)
LOOP(bytes, for (int k = 0; k < n; k++) ((char *)c)[4 * k + 2] = (int)a[i] % 7 + 1;)
LOOP(with_sum, for (int k = 0; k < n; k++) b[i] += a[i], c[k * s] = a[i] + 1;)
LOOP(nest, for (int j = 0; j < 2; j++) for (int k = 0; k < n; k++) c[k * s] = a[j] + 1;)
// clang-format on

typedef void Kernel(int, int, int, float *, float *, float *);
typedef void Reference(int, int, float *, float *, float *);

static void compare(Kernel *kernel, Reference *reference, int n, int s, int a) {
  float got[Size], want[Size];
  for (int p = 0; p < Size; p++)
    got[p] = want[p] = p % 7;
  float *g = got + Middle, *w = want + Middle;
  reference(n, s, w, w + a, w + 50);
#pragma omp target data map(got)
  kernel(1, n, s, g, g + a, g + 50);
  for (int p = 0; p < Size; p++)
    CHECK(got[p] == want[p]);
}

static void sweep(Kernel *kernel, Reference *reference) {
  for (int s = -2; s <= 2; s += 4) {
    for (int n = 0; n <= 2; n++)
      compare(kernel, reference, n, s, 0);
    // Across both ends of the stores.
    for (int a = -18; a <= 18; a++)
      compare(kernel, reference, 9, s, a);
    // Long enough for the check even where the loop is already unrolled.
    for (int a = -60; a <= 60; a += 20)
      compare(kernel, reference, 33, s, a);
  }
}

// One buffer is read as ints before a barrier, and written as floats after it.
__attribute__((noinline)) static void reverse(int n, int *in, float *out) {
#pragma omp target parallel num_threads(32)
  {
    int kept[32];
#pragma omp for schedule(static, 1)
    for (int i = 0; i < n; i++)
      kept[i] = in[n - 1 - i];
#pragma omp for schedule(static, 1)
    for (int i = 0; i < n; i++)
      out[i] = kept[i];
  }
}

static void check_reuse(void) {
  int n = 32, *buffer = NEW(int, n);
  for (int i = 0; i < n; i++)
    buffer[i] = i;
#pragma omp target data map(buffer[ : n])
  reverse(n, buffer, (float *)buffer);
  for (int i = 0; i < n; i++)
    CHECK(((float *)buffer)[i] == n - 1 - i);
  free(buffer);
}

static void check_pointers_in_memory(int n) {
  int values[8] = {0}, *slots[16];
#pragma omp target teams distribute parallel for map(values) map(alloc : slots)
  for (int i = 0; i < n; i++) {
    int local = i;
    slots[i] = &local;
    slots[i + n] = &values[i];
    *slots[i + i % 2 * n] += 10;
    values[i] += local;
  }
  for (int i = 0; i < n; i++)
    CHECK(values[i] == i + 10);
}

int main(int argc, char **argv) {
#define SWEEP(name) sweep(name, name##_on_host)
  SWEEP(strided);
  SWEEP(backward);
  SWEEP(two_stores);
  SWEEP(bytes);
  SWEEP(with_sum);
  SWEEP(nest);
  check_reuse();
  check_pointers_in_memory(size(argc, argv, 8));
  return ok();
}
