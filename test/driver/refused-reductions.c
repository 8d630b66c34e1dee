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
