// Debug information changes no instruction, and the line tables survive.
// DEFINE: %{code} = opt -passes=strip -S | sed -nE '/^define/,/^}/{s/^define.*/define/; s/,? ![a-z._]+ ![0-9]+//g; s/ #[0-9]+//; p}'
// RUN: %nvptx %s | %{code} > %t.plain
// RUN: FileCheck %s --check-prefix=CODE < %t.plain
// RUN: %nvptx %s -gline-tables-only | %{code} | diff %t.plain -
// RUN: %nvptx %s -g | %{code} | diff %t.plain -
// RUN: %amdgpu %s | %{code} > %t.plain
// RUN: %amdgpu %s -g | %{code} | diff %t.plain -
// RUN: %nvptx %s -g | FileCheck %s %no-runtime
// RUN: %amdgpu %s -g | FileCheck %s %no-runtime

// CODE: store double
// CHECK: store double {{.*}} !dbg [[STORE:![0-9]+]]

void scale(int N, double *A, double *B) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
    // CHECK: [[STORE]] = !DILocation(line: [[@LINE+1]],
    A[I] = 3 * B[I];
}
