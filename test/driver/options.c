// clang takes the parameters of `slipstream<...>` as an LLVM option.
// DEFINE: %{with} = %s -Rpass=slip -Rpass-missed=slip -fplugin=%plugin -Xclang -mllvm -Xclang
// RUN: %nvptx %{with} '-slipstream=no-flatten;skip=second' 2>&1 | FileCheck %s
// RUN: %amdgpu %{with} '-slipstream=no-flatten;kernel=first' 2>&1 | FileCheck %s
// CHECK-DAG: kernel 'first:{{.*}} [LoweredChunked]
// CHECK-DAG: kernel 'second:{{.*}} [NotSelected]

// RUN: %nvptx %{with} -slipstream=O0 2>&1 | FileCheck %s --check-prefix=OFF --implicit-check-not=remark:
// OFF: call i32 @__kmpc_target_init

// RUN: not %nvptx %{with} -slipstream=stack-limit=lots 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: invalid parameter 'stack-limit=lots': 'lots' is not an unsigned number; valid is: stack-limit=0..524288

void first(int N, double *A) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
    A[I] = 1;
}

void second(int N, double *A) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
    A[I] = 2;
}
