// No optimization touches a kernel that is left out: it comes out as with
// `none`.
// DEFINE: %{with} = -fplugin=%plugin -Xclang=-mllvm -Xclang
// DEFINE: %{code} = grep -vE '^(attributes|; ModuleID|@llvm.embedded.object)' | sed -E 's/ #[0-9]+//'
// RUN: %amdgpu %s %{with} '-slipstream=final;none' | %{code} > %t.none
// RUN: %amdgpu %s %{with} '-slipstream=final;skip=*' | %{code} | diff %t.none -

// The same on the host, where `none;upstream` is stock clang.
// DEFINE: %{host} = clang -O2 -fopenmp -nogpulib --offload-arch=gfx90a -foffload-lto -S -emit-llvm -o - %s
// RUN: %{host} | %{code} > %t.stock
// RUN: %{host} -fpass-plugin=%plugin %{with} '-slipstream=none;upstream' | %{code} | diff %t.stock -
// RUN: %{host} -fpass-plugin=%plugin %{with} '-slipstream=skip=*;upstream' | %{code} | diff %t.stock -

// A selected kernel gets its own copy of a helper that the other one shares.
// RUN: %amdgpu %s -Rpass=slip %{with} '-slipstream=kernel=second;no-lower-kernels' -o %t.ll 2>&1 | FileCheck %s --implicit-check-not=first:
// CHECK-DAG: kernel 'second:{{.*}} [ConvertedToSPMD]
// CHECK-DAG: selection.c:[[#@LINE+11]]:{{.*}} [MovedToStack]
// RUN: FileCheck %s --check-prefix=KEPT < %t.ll
// KEPT: define {{.*}}_first_l
// KEPT: call {{.*}} @__kmpc_alloc_shared(i64 4)

// -opt-bisect-limit can stop between the plugin's passes, but not inside one.
// RUN: %amdgpu %s -Xclang=-mllvm -Xclang=-opt-bisect-limit=2 -o %t.ll 2>&1 | FileCheck %s --check-prefix=BISECT
// RUN: not grep 'call.*@__kmpc_target_init' %t.ll

__attribute__((noinline)) static void add(int *To, int X) { *To += X; }
static int twice(int X) {
  int Sum = 0;
  add(&Sum, 2 * X);
  return Sum;
}

// BISECT:      running pass (1) {{.*[Dd]escribe}}
// BISECT-NEXT: running pass (2) {{.*[Ll]ower}}
// BISECT-NEXT: NOT running pass (3) {{.*[Cc]arry}}

void first(int N, int *A, int *B) {
  for (int Step = 0; Step < N; ++Step)
#pragma omp target teams distribute parallel for map(A[0 : N], B[0 : N])
    for (int I = 0; I < N; ++I)
      A[I] = twice(B[I]);
}

void second(int N, int *A) {
#pragma omp target teams distribute map(A[0 : N * N])
  for (int I = 0; I < N; ++I) {
    int Start = twice(I);
#pragma omp parallel for
    for (int J = 0; J < N; ++J)
      A[I * N + J] = Start + J;
  }
}
