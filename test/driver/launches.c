// The host's launches follow the summaries of its device images.
// DEFINE: %{host} = clang -O2 -fopenmp -nogpulib -nogpuinc -foffload-lto -fpass-plugin=%plugin -Wno-pass-failed -Rpass=slip-shape -fno-caret-diagnostics -c -emit-llvm %s -o %t.bc
// DEFINE: %{check} = 2> %t.remarks && llvm-dis %t.bc -o - | grep -v '^@llvm.embedded' | FileCheck %s && sort %t.remarks | FileCheck %s --check-prefix=REMARK --implicit-check-not=kept_
// RUN: %{host} --offload-arch=sm_90 %{check}
// RUN: %{host} --offload-arch=gfx90a %{check}
// RUN: %{host} --offload-arch=sm_80,sm_90,gfx1100 %{check}

// A second run changes nothing.
// RUN: opt -S %t.bc -o %t.before
// RUN: %opt -passes=slip-shape-launches -S %t.bc | diff %t.before -

// An image without a summary, or the parameter, leaves them alone.
// DEFINE: %{unchanged} = && llvm-dis %t.bc -o - | grep -v '^@llvm.embedded' | not grep -E '_wide|_grid|slipstream'
// RUN: %{host} -fopenmp-targets=amdgcn-amd-amdhsa,x86_64-pc-linux-gnu -Xopenmp-target=amdgcn-amd-amdhsa -march=gfx90a %{unchanged}
// RUN: %{host} --offload-arch=sm_90 -fplugin=%plugin -Xclang -mllvm -Xclang -slipstream=no-summary %{unchanged}
// RUN: %{host} --offload-arch=sm_90 --offload-host-only %{unchanged}

// CHECK-DAG: @.offloading.entry.{{.*}}_simd_l{{[0-9]+}}_wide1 = weak {{.*}}_wide1.region_id{{.*}}_entries"
// CHECK-DAG: c"{{.*}}_simd_l{{[0-9]+}}_wide1\00"

// REMARK: launches.c:[[#@LINE+5]]:{{.*}} 'simd:{{.*}} a block for every 256 iterations [ShapedLaunch]
// CHECK-LABEL: define {{.*}} @simd(
// CHECK: lshr i64 %{{.+}}, 8
// CHECK: @__tgt_target_kernel({{.*}}, i32 0, i32 0, ptr {{.*}}_wide1.region_id
void simd(int N, float *A) {
#pragma omp target teams distribute simd map(A[ : N])
  for (int I = 0; I < N; ++I)
    A[I] += 1;
}

// REMARK: launches.c:[[#@LINE+5]]:{{.*}} 'loop:{{.*}} a block for every 256 iterations [ShapedLaunch]
// CHECK: define {{.*}} @loop(
// CHECK: lshr i{{32|64}} %{{.+}}, 8
// CHECK: @__tgt_target_kernel({{.*}}, i32 0, i32 0, ptr {{.*}}_grid1.region_id
void loop(int N, float *A) {
#pragma omp target map(A[ : N])
#pragma omp loop
  for (int I = 0; I < N; ++I)
    A[I] += 1;
}

// The clause stays.
// REMARK: launches.c:[[#@LINE+4]]:{{.*}} 'counted:{{.*}} [ShapedLaunch]
// CHECK: define {{.*}} @counted(
// CHECK: @__tgt_target_kernel({{.*}}, i32 7, i32 0, ptr {{.*}}_wide1.region_id
void counted(int N, float *A) {
#pragma omp target teams distribute simd num_teams(7) map(A[ : N])
  for (int I = 0; I < N; ++I)
    A[I] += 1;
}

// Fewer blocks suit any copy of this kernel, so it keeps its name.
// REMARK: launches.c:[[#@LINE+4]]:{{.*}} 'teams:{{.*}} a block for every {{128|256}} iterations [ShapedLaunch]
// CHECK: define {{.*}} @teams(
// CHECK: @__tgt_target_kernel({{.*}}_teams_l{{[0-9]+}}.region_id
void teams(int N, float *A) {
#pragma omp target teams distribute map(A[ : N])
  for (int I = 0; I < N; ++I)
    A[I] += 1;
}

// REMARK: launches.c:[[#@LINE+5]]:{{.*}} 'combined:{{.*}} two iterations a thread, if there are at most {{204800|30720}} [ShapedLaunch]
// CHECK: define {{.*}} @combined(
// CHECK: %[[THREADS:.+]] = select i1 %{{.+}}, i32 {{128|256}}, i32 0
// CHECK: @__tgt_target_kernel({{.*}}, i32 0, i32 %[[THREADS]], ptr {{.*}}_combined_l{{[0-9]+}}.region_id
void combined(int N, float *A) {
#pragma omp target teams distribute parallel for map(A[ : N])
  for (int I = 0; I < N; ++I)
    A[I] += 1;
}

int omp_get_team_num(void);

// Long iterations, a clause, and a look at the mapping each keep the launch.
void kept_launches(int N, float *A) {
#pragma omp target teams distribute parallel for map(A[ : N])
  for (int I = 0; I < N; ++I)
    for (int J = 0; J < I; ++J)
      A[I] *= J;
#pragma omp target teams distribute parallel for map(A[ : N]) thread_limit(N)
  for (int I = 0; I < N; ++I)
    A[I] += 1;
#pragma omp target teams distribute parallel for map(A[ : N]) num_teams(N)
  for (int I = 0; I < N; ++I)
    A[I] += 1;
#pragma omp target teams distribute parallel for map(A[ : N])
  for (int I = 0; I < N; ++I)
    A[I] = omp_get_team_num();
}
