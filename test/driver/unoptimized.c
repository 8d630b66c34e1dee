// At -O0 the IR is that of stock clang, and `optnone` keeps a kernel from
// being lowered.
// RUN: %device-ir --offload-arch=sm_90 -O0 %s > %t.stock
// RUN: %nvptx -O0 %s | diff %t.stock -
// RUN: %device-ir --offload-arch=gfx90a -O0 -g %s > %t.stock
// RUN: %amdgpu -O0 -g %s | diff %t.stock -
// RUN: %nvptx -DOPTNONE %s | FileCheck %s
// RUN: %nvptx %s | not FileCheck %s
// CHECK: call i32 @__kmpc_target_init
// CHECK: define internal {{.*}}i32 @square(
// CHECK-NEXT: alloca i32

// So is the host's.
// RUN: clang -O2 -fopenmp -S -emit-llvm -o %t.stock %s
// RUN: clang -O2 -fopenmp -S -emit-llvm -o - -fpass-plugin=%plugin %s | diff %t.stock -

#ifdef OPTNONE
static int square(int X) __attribute__((optnone));
#endif
static int square(int X) { return X * X; }

void squares(int N, int *A) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
    A[I] = square(I);
}
