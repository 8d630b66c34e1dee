// Each kernel gets one remark, at its directive or at the cause of a refusal.
// DEFINE: %{check} = %s -Rpass=slip-lower -Rpass-missed=slip -fno-caret-diagnostics 2> %t > /dev/null && FileCheck %s < %t && grep remark: %t | count 4
// RUN: %nvptx %{check}
// RUN: %nvptx -g %{check}
// RUN: %amdgpu %{check}

void far(int);
#pragma omp declare target(far)

void external(int N) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
    // CHECK-DAG: remarks.c:[[@LINE+1]]:5: remark: kernel 'external:[[@LINE-2]]' keeps {{.*}} calls 'far', {{.*}} [ExternalCall]
    far(I);
}

void sum(int N, double *A) {
  static double Sum[1 << 19];
  // CHECK-DAG: remarks.c:[[@LINE+1]]:{{[0-9]+}}: remark: kernel 'sum:[[@LINE+1]]' keeps {{.*}} [LargeReduction]
#pragma omp target teams distribute parallel for reduction(+ : Sum)
  for (int I = 0; I < N; ++I)
    Sum[I % 64] += A[I];
}

void sequential(double *A) {
  // CHECK-DAG: remarks.c:[[@LINE+1]]:{{[0-9]+}}: remark: kernel 'sequential:[[@LINE+1]]' runs {{.*}} [LoweredSequential]
#pragma omp target
  A[0] = 1;
}

void fill(int N, double *A) {
  // CHECK-DAG: remarks.c:[[@LINE+1]]:{{[0-9]+}}: remark: kernel 'fill:[[@LINE+1]]' runs {{.*}} [LoweredFlat]
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
    A[I] = 1;
}
