// omp.h defines omp_is_initial_device as variants, which are no runtime calls.
// RUN: %nvptx %s -Rpass=slip-lower -fno-caret-diagnostics 2>&1 | FileCheck %s %no-runtime
// RUN: %amdgpu %s -Rpass=slip-lower -fno-caret-diagnostics 2>&1 | FileCheck %s %no-runtime

// CHECK: [LoweredFlat]
// CHECK: store i32 7,

int omp_is_initial_device(void);

#pragma omp begin declare variant match(device = {kind(nohost)})
static inline int omp_is_initial_device(void) { return 0; }
#pragma omp end declare variant

void fill(int N, int *A) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
    A[I] = omp_is_initial_device() ? 1 : 7;
}
