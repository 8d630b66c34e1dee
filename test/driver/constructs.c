// Each construct becomes one loop, with no runtime, barrier or shared memory.
// RUN: %nvptx %s -Rpass=slip-lower 2> %t.remarks > %t.ll
// RUN: FileCheck %s --check-prefix=IR %no-runtime --implicit-check-not=alloca < %t.ll
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %amdgpu %s | FileCheck %s --check-prefix=IR %no-runtime --implicit-check-not=alloca
// RUN: %nvptx %s -foffload-lto -O3 | FileCheck %s --check-prefix=IR %no-runtime
// RUN: %nvptx %s -O1 | FileCheck %s --check-prefix=IR %no-runtime

// DEFINE: %{loops} = opt -passes='print<loops>' -disable-output 2>&1 | FileCheck %s --implicit-check-not='Loop at'
// RUN: %nvptx %s %unpacked -fno-unroll-loops | %{loops}
// RUN: %amdgpu %s %unpacked -fno-unroll-loops | %{loops}

// IR-COUNT-13: define weak_odr protected
// REMARK-COUNT-12: [LoweredFlat]

int omp_get_team_num(void);
int omp_get_thread_num(void);

// CHECK-LABEL: _combined_l
// CHECK: Loop at depth 1
void combined(int N, double *A, double *B) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
    A[I] += 2 * B[I];
}

// CHECK-LABEL: _simd_l
// CHECK: Loop at depth 1
void simd(unsigned long N, double *A) {
#pragma omp target teams distribute parallel for simd
  for (unsigned long I = 0; I < N; ++I)
    A[I] += 1;
}

// CHECK-LABEL: _teamsLoop_l
// CHECK: Loop at depth 1
void teamsLoop(unsigned N, double *A) {
#pragma omp target teams loop
  for (unsigned I = 0; I < N; ++I)
    A[I] += 1;
}

// CHECK-LABEL: _parallelFor_l
// CHECK: Loop at depth 1
void parallelFor(long N, double *A) {
#pragma omp target parallel for
  for (long I = 0; I < N; ++I)
    A[I] += 1;
}

// CHECK-LABEL: _separate_l
// CHECK: Loop at depth 1
void separate(int N, double *A) {
#pragma omp target
#pragma omp teams
#pragma omp distribute parallel for
  for (int I = 0; I < N; ++I)
    A[I] += 1;
}

// CHECK-LABEL: _downwards_l
// CHECK: Loop at depth 1
void downwards(int N, int Step, double *A) {
#pragma omp target teams distribute parallel for
  for (int I = N; I > -4; I -= Step)
    A[I] += 1;
}

// CHECK-LABEL: _pointer_l
// CHECK: Loop at depth 1
void pointer(double *Begin, double *End) {
#pragma omp target teams distribute parallel for
  for (double *P = Begin; P < End; ++P)
    *P += 1;
}

// CHECK-LABEL: _sized_l
// CHECK: Loop at depth 1
void sized(int N, int K, double *A) {
#pragma omp target teams distribute parallel for num_teams(K) thread_limit(64) \
    num_threads(K) if (parallel : N > 9) schedule(static)
  for (int I = 0; I < N; ++I)
    A[I] += 1;
}

// CHECK-LABEL: _privates_l
// CHECK: Loop at depth 1
void privates(int N, double Factor, double *A) {
  double Old;
#pragma omp target teams distribute parallel for private(Old)                  \
    firstprivate(Factor)
  for (int I = 0; I < N; ++I) {
    Old = A[I];
    A[I] = Factor * Old;
  }
}

// CHECK-LABEL: _histogram_l
// CHECK: Loop at depth 1
void histogram(int N, int *Bins) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
#pragma omp atomic
    Bins[I % 8] += 1;
}

static void identify(int *Id) {
  *Id = omp_get_team_num() + omp_get_thread_num();
}

static int getId(void) {
  int Id;
  identify(&Id);
  return Id;
}

// CHECK-LABEL: _helper_l
// CHECK: Loop at depth 1
void helper(int N, int *A) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
    A[I] = getId();
}

// CHECK-LABEL: _teams_simd_l
// CHECK: Loop at depth 1
// CHECK-LABEL: _wide1
// CHECK: Loop at depth 1
void teams_simd(int N, double *A) {
#pragma omp target teams distribute simd
  for (int I = 0; I < N; ++I)
    A[I] = I;
}
