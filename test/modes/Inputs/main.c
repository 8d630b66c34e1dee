// Each function needs another part of the plugin. The program prints OK if all
// of its results are right.

int puts(const char *);

enum { Rows = 24, Columns = 50, Size = Rows * Columns, Steps = 3 };

#pragma omp declare target
int triple(int x);
#pragma omp end declare target

struct Line {
  int slope, offset;
};

// The host packs the struct, and computes a reciprocal for `collapse`.
__attribute__((noinline)) void fill(int *a, int rows, int columns) {
  struct Line line = {2, 1};
#pragma omp target teams distribute parallel for collapse(2)                   \
    firstprivate(line) map(from : a[0 : rows * columns])
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      a[i * columns + j] = line.slope * (i * columns + j) + line.offset;
}

// The array stays on the device between the steps.
__attribute__((noinline)) void advance(int *a, int n, int steps) {
  for (int step = 0; step < steps; step++) {
#pragma omp target teams distribute parallel for map(a[0 : n])
    for (int i = 0; i < n; i++)
      a[i] += step;
  }
}

// The host launches another entry, on a larger grid.
__attribute__((noinline)) void negate(int *a, int n) {
#pragma omp target simd map(a[0 : n])
  for (int i = 0; i < n; i++)
    a[i] = -a[i];
}

// Only a link sees the callee.
__attribute__((noinline)) void scale(int *a, int n) {
#pragma omp target teams distribute parallel for map(a[0 : n])
  for (int i = 0; i < n; i++)
    a[i] = triple(a[i]);
}

__attribute__((noinline)) int total(const int *a, int n) {
  int sum = 7;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    map(to : a[0 : n])
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}

int main(void) {
  static int a[Size];
  fill(a, Rows, Columns);
  advance(a, Size, Steps);
  negate(a, Size);
  scale(a, Size);
  int wrong = 0, sum = 7;
  for (int i = 0; i < Size; i++) {
    int expected = -3 * (2 * i + 1 + Steps * (Steps - 1) / 2);
    wrong += a[i] != expected;
    sum += expected;
  }
  wrong += total(a, Size) != sum;
  puts(wrong ? "WRONG" : "OK");
  return wrong != 0;
}
