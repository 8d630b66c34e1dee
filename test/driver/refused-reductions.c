// The reductions that keep the runtime, as the front end emits them.
// DEFINE: %{check} = %s -Rpass=slip-lower -Rpass-missed=slip-lower -fno-caret-diagnostics 2>&1 > %t.ll | FileCheck %s --implicit-check-not=remark:
// RUN: %nvptx %{check}
// RUN: %amdgpu %{check}

// CHECK: remark: kernel 'large:{{.*}} [LargeReduction]
int large(int N, int *A, int *Bins) {
#pragma omp target teams distribute parallel for reduction(+ : Bins[ : 1 << 20])
  for (int I = 0; I < N; ++I)
    ++Bins[A[I]];
  return Bins[0];
}

// CHECK: remark: kernel 'sequential:{{.*}} [SequentialReduction]
int sequential(int N, int *A) {
  int Sum = 0;
#pragma omp target teams distribute reduction(+ : Sum)
  for (int I = 0; I < N; ++I) {
    Sum += A[I];
#pragma omp parallel for
    for (int J = 0; J < N; ++J)
      A[I * N + J] = 0;
  }
  return Sum;
}

// CHECK: remark: kernel 'partial:{{.*}} [PartialTeam]
void partial(int N, int *A) {
#pragma omp target teams distribute
  for (int I = 0; I < N; ++I) {
    int Sum = 0;
#pragma omp parallel for reduction(+ : Sum) num_threads(N)
    for (int J = 0; J < N; ++J)
      Sum += A[I * N + J];
    A[I] = Sum;
  }
}
