// Sums kept in registers come out as the host's, wherever they lie among the
// loop's other operands. One iteration runs, so that overlap is not a race.
#include "../check.h"

enum { Size = 256, Middle = Size / 2 };
struct Pair {
  float low, high;
};

static inline void add_difference(float *sum, float x, float y) {
  *sum += x - y;
}

// Defines a loop for both sides. The kernel cannot see that c, d, a and b are
// parts of one array.
#define LOOP(name, ...)                                                        \
  static void name##_on_host(int n, int s, float *c, float *d, float *a,       \
                             float *b) {                                       \
    int i = 0;                                                                 \
    __VA_ARGS__                                                                \
  }                                                                            \
  __attribute__((noinline)) static void name(                                  \
      int count, int n, int s, float *c, float *d, float *a, float *b) {       \
    _Pragma("omp target teams distribute parallel for") for (int i = 0;        \
                                                             i < count; i++) { \
      __VA_ARGS__                                                              \
    }                                                                          \
  }

// clang-format off
LOOP(strided, for (int k = 0; k < n; k++) c[i] += a[i + k] - b[k * s + i];)
LOOP(backward, for (long k = n; k > 0; k--) c[i] += a[-k * s] - b[k];)
LOOP(scaled, c[i] *= 2; for (int k = 0; k < n; k++) add_difference(c + i, a[k], *b);)
LOOP(two_sums, c[i] = 0; for (int k = 0; k < n; k++) c[i] += a[k], d[i] -= b[k * s];)
LOOP(with_store, for (int k = 0; k < n; k++) b[k * s] += 1, c[i] += a[k];)
LOOP(members, struct Pair *p = (struct Pair *)c + i;
     for (int k = 0; k < n; k++) p->low += a[2 * k], p->high += a[2 * k + 1];)
LOOP(bytes, for (int k = 0; k < n; k++) c[i] += ((unsigned char *)a)[k * s + 2];)
LOOP(nest, for (int j = 0; j < 2 + s; j++) for (int k = 0; k < n; k++) c[i] += a[j - k];)
LOOP(triangle, for (int j = 0; j < n; j++) for (int k = 0; k < j; k++) c[i] += a[k * s];)
LOOP(siblings, int k = 0; for (; k < n; k++) c[i] += a[k]; for (; k > s; k--) d[i] += b[-k];)
LOOP(same_array, for (int k = 0; k < n; k++) c[i] += c[k - 4 * s];)
LOOP(sometimes, for (int k = 0; k < n; k++) if (a[k] > 3) c[i] += b[k];)
// clang-format on

typedef void Kernel(int, int, int, float *, float *, float *, float *);
typedef void Reference(int, int, float *, float *, float *, float *);

static void compare(Kernel *kernel, Reference *reference, int n, int s, int c,
                    int d) {
  float got[Size], want[Size];
  for (int p = 0; p < Size; p++)
    got[p] = want[p] = p % 7;
  float *g = got + Middle, *w = want + Middle;
  reference(n, s, w + c, w + d, w, w + 3);
#pragma omp target data map(got)
  kernel(1, n, s, g + c, g + d, g, g + 3);
  for (int p = 0; p < Size; p++)
    CHECK(got[p] == want[p]);
}

static void sweep(Kernel *kernel, Reference *reference) {
  for (int s = -2; s <= 2; s += 2) {
    for (int n = 0; n <= 2; n++)
      compare(kernel, reference, n, s, 1, 70);
    // Across both ends of each operand.
    for (int c = -20; c <= 21; c++)
      compare(kernel, reference, 9, s, c, 70);
    compare(kernel, reference, 9, s, 70, 70);
    // Long enough for the check even where the loop is already unrolled.
    for (int c = -70; c <= 70; c += 35)
      compare(kernel, reference, 33, s, c, 75);
  }
}

int main(void) {
#define SWEEP(name) sweep(name, name##_on_host)
  SWEEP(strided);
  SWEEP(backward);
  SWEEP(scaled);
  SWEEP(two_sums);
  SWEEP(with_store);
  SWEEP(members);
  SWEEP(bytes);
  SWEEP(nest);
  SWEEP(triangle);
  SWEEP(siblings);
  SWEEP(same_array);
  SWEEP(sometimes);
  return ok();
}
