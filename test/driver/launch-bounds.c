// The back end sees a small block's bound go, also when it runs in the process
// that lowered the kernel.
// RUN: clang -O2 -fopenmp -nogpulib -nogpuinc --offload-arch=sm_90 --offload-device-only -S -fpass-plugin=%plugin %s -o - | FileCheck %s --implicit-check-not=maxntid

// CHECK: .entry {{.*}}_small_l
void small(int N, double *A) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
    A[I] = I;
}

// CHECK: .entry {{.*}}_large_l
// CHECK: .maxntid 512
void large(int N, double *A) {
#pragma omp target teams distribute parallel for thread_limit(512)
  for (int I = 0; I < N; ++I)
    A[I] = I;
}
