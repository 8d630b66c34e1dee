// Calls the function that llvm-stress makes from each kind of place that the
// passes work on.
void stress(void *, void *, void *, int, long, char);
#pragma omp declare target(stress)

void combined(int n, int *a, float *b, long *c) {
  for (int step = 0; step < n; ++step) {
#pragma omp target teams distribute parallel for collapse(2)                   \
    map(a[ : n], b[ : n], c[ : n])
    for (int i = 0; i < n; ++i)
      for (long j = 0; j < n; ++j)
        stress(a + i, b, c + j, i, j, n);
  }
}

void teams(int n, int *a, float *b) {
#pragma omp target teams distribute map(a[ : n], b[ : n])
  for (int i = 0; i < n; ++i) {
    long local[4];
    stress(local, a, b, i, n, 0);
#pragma omp parallel for reduction(+ : local[ : 4])
    for (int j = 0; j < n; ++j)
      stress(b + j, local, a, j, i, 1);
  }
}

void lanes(int n, int *a, float *b) {
#pragma omp target simd map(a[ : n], b[ : n])
  for (int i = 0; i < n; ++i)
    stress(a + i, b + i, a, n, i, 0);
}

void host(int n, int *a, float *b, long *c) {
  for (int step = 0; step < n; ++step) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
      a[i] += i;
    stress(c, b, a, step, n, 0);
#pragma omp parallel
    stress(b, c, a, n, step, 1);
#pragma omp target teams distribute parallel for map(a[ : n])
    for (int i = 0; i < n; ++i)
      a[i] *= 2;
  }
}
