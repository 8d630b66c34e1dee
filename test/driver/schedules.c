// Any schedule is free of the runtime, and those with chunks of 1 are flat.
// DEFINE: %{clause} =
// DEFINE: %{form} = Chunked
// DEFINE: %{check} = %s '-DCLAUSE=%{clause}' -Rpass=slip-lower -fno-caret-diagnostics 2>&1 | FileCheck %s -DFORM=%{form} %no-runtime
// DEFINE: %{both} = %nvptx %{check} && %amdgpu %{check}
// REDEFINE: %{clause} = schedule(static, K)
// RUN: %{both}
// REDEFINE: %{clause} = schedule(guided, 4)
// RUN: %{both}
// REDEFINE: %{clause} = dist_schedule(static)
// RUN: %{both}
// REDEFINE: %{clause} = dist_schedule(static, K) schedule(dynamic, 3)
// RUN: %{both}
// REDEFINE: %{form} = Flat
// REDEFINE: %{clause} = schedule(static, 1)
// RUN: %{both}
// REDEFINE: %{clause} = schedule(dynamic)
// RUN: %{both}
// REDEFINE: %{clause} = schedule(auto)
// RUN: %{both}

// CHECK: [Lowered[[FORM]]]
// CHECK: store double

#ifndef CLAUSE
#define CLAUSE
#endif

void fill(int N, int K, double *A) {
#pragma omp target teams distribute parallel for CLAUSE
  for (int I = 0; I < N; ++I)
    A[I] = K;
}
