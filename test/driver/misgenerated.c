// Constructs to which clang gives the wrong code on a GPU.
// DEFINE: %{flags} = %unpacked -Rpass=slip-lower -fno-caret-diagnostics %s
// RUN: %nvptx %{flags} 2> %t.remarks | FileCheck %s %if llvm-19 %{ --check-prefixes=CHECK,LATEST %}
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
//
// Nobody can act on a remark about a kernel's copy for the host.
// RUN: clang -O2 -fopenmp -fpass-plugin=%plugin -Rpass-missed=slip-merge-regions \
// RUN:   -S %s -o /dev/null 2>&1 | count 0

// Only those of `teams loop` are generic in truth, and get that launch.
// CHECK: _alone_l{{.*}}_kernel_environment = {{.*}} { i8 0, i8 1, i8 3,
// CHECK: _around_region_l{{.*}}_kernel_environment = {{.*}} { i8 0, i8 1, i8 3,
// CHECK: _combined_l{{.*}}_kernel_environment = {{.*}} { i8 0, i8 1, i8 2,

// REMARK: kernel 'alone:{{.*}} [LoweredFlat]
void alone(int *a, int n) {
#pragma omp target
#pragma omp teams loop
  for (int i = 0; i < n; i++)
    a[i]++;
}

// REMARK: kernel 'around_region:{{.*}} [LoweredTeams]
void around_region(int *a, int n) {
#pragma omp target
#pragma omp teams loop
  for (int i = 0; i < n; i++) {
#pragma omp parallel for
    for (int j = 0; j < n; j++)
      a[i * n + j]++;
  }
}

// REMARK: kernel 'combined:{{.*}} [LoweredFlat]
void combined(int *a, int n) {
#pragma omp target
#pragma omp teams distribute parallel for
  for (int i = 0; i < n; i++)
    a[i]++;
}

// LATEST-LABEL: define {{.*}}_latest_l
// LATEST: @llvm.nvvm.shfl
void latest(const int *a, int n, int x) {
#pragma omp target parallel for lastprivate(conditional : x) map(x)
  for (int i = 0; i < n; i++)
    if (a[i])
      x = i;
}

// Not every assignment is in view.
// LATEST-LABEL: define {{.*}}_escapes_l
// LATEST-NOT: @llvm.nvvm.shfl
// LATEST: ret void
void escapes(int **a, int n, int x) {
#pragma omp target parallel for lastprivate(conditional : x) map(x)
  for (int i = 0; i < n; i++) {
    x = i;
    a[i] = &x;
  }
}
