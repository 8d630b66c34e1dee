// What is deleted, what is merged, and each reason to keep regions apart.
// DEFINE: %{clang} = clang -fopenmp -mllvm -openmp-opt-disable -S -emit-llvm -fno-caret-diagnostics %s
// DEFINE: %{remarks} = %{clang} -fpass-plugin=%plugin -Rpass='slip-.*-regions' -Rpass-missed='slip-.*-regions'
// RUN: %{remarks} -O2 -o %t.ll 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %{remarks} -O2 -g -o - 2> /dev/null | opt -passes=verify -disable-output
// RUN: %{remarks} -O0 -o /dev/null 2>&1 | count 0
//
// A second run changes nothing, and nor does a first on a GPU.
// DEFINE: %{passes} = %opt -passes=slip-delete-regions,slip-merge-regions -S
// RUN: %{clang} -O2 -g -fno-discard-value-names -o %t.stock.ll
// RUN: %{passes} < %t.stock.ll | opt -S > %t.once
// RUN: %{passes} < %t.once | diff %t.once -
// RUN: %{passes} -mtriple=nvptx64 -pass-remarks=slip < %t.stock.ll 2>&1 | not grep -F '(OMP1'

void omp_set_num_threads(int);
void far(void);

enum { N = 1024 };
int A[N], B[N], C[N];
_Thread_local int Own;

#define EACH(Statement)                                                        \
  for (int I = 0; I < N; ++I)                                                  \
  Statement
#define FILL(Array) _Pragma("omp parallel for") EACH(Array[I] += I)

// IR-LABEL: define {{.*}} @idle(
// IR-NOT: @__kmpc_{{push|fork}}
// IR: ret void
void idle(int Threads) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} (OMP160) [DeletedRegion]
#pragma omp parallel for num_threads(Threads) proc_bind(spread)
  EACH((void)A[I]);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} [DeletedRegion]
#pragma omp parallel
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} [DeletedRegion]
#pragma omp parallel
  {
  }
}

void endless(void) {
#pragma omp parallel
  while (1)
    if (A[0])
      break;
}

void watched(volatile int *Port) {
#pragma omp parallel
  (void)*Port;
}

__attribute__((optnone, noinline)) void unoptimized(void) {
  FILL(A);
  FILL(B);
}

// IR-LABEL: define {{.*}} @unrelated(
// IR: call {{.*}} @__kmpc_fork_call({{.*}} @unrelated.merged.team,
// IR-NOT: @__kmpc_fork_call
// IR: ret void
// The bodies are still vectorized.
// IR: add {{.*}}<4 x i32>
void unrelated(void) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 2 parallel regions, with 0 new barriers (OMP150) [MergedRegions]
  FILL(A);
  FILL(B);
}

void mayOverlap(int *P, int *Q) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 2 parallel regions, with 1 new barrier (OMP150)
  FILL(P);
  FILL(Q);
}

void steps(int Steps) {
  for (int Step = 0; Step < Steps; ++Step)
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} with 1 new barrier (OMP150) [HoistedRegion]
    FILL(A);
}

void callBetween(void) {
  FILL(A);
  far();
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} sequential code calls 'far'; move {{.*}} [SeparateRegions]
  FILL(B);
}

void callInside(void) {
#pragma omp parallel
  far();
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} a region calls 'far', which is recursive or not in view
  FILL(B);
}

void controlVariable(void) {
#pragma omp parallel
  omp_set_num_threads(1);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} calls 'omp_set_num_threads', which may rely on where
  FILL(B);
}

void rounding(int Mode) {
#pragma omp parallel
  __builtin_set_flt_rounds(Mode);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} calls 'llvm.set.rounding', which may rely on where
  FILL(B);
}

void task(void) {
#pragma omp parallel
#pragma omp task
  A[0] = 1;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} calls '__kmpc_omp_task_alloc'
  FILL(B);
}

void cancel(void) {
#pragma omp parallel
  {
#pragma omp cancel parallel
  }
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} calls '__kmpc_cancel'
  FILL(B);
}

void nested(void) {
#pragma omp parallel
  FILL(A);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} calls '__kmpc_fork_call'
  FILL(B);
}

void otherThreads(void) {
#pragma omp parallel for num_threads(3)
  EACH(A[I] = 1);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'num_threads' or 'proc_bind' may differ
  FILL(B);
}

void otherPlaces(void) {
#pragma omp parallel for proc_bind(spread)
  EACH(A[I] = 1);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'num_threads' or 'proc_bind' may differ
  FILL(B);
}

void varyingThreads(int Steps) {
  for (int Step = 1; Step < Steps; ++Step)
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} may differ {{.*}} [RegionInLoop]
#pragma omp parallel for num_threads(Step)
    EACH(A[I] += 1);
}

void condition(int Steps) {
  for (int Step = 0; Step < Steps; ++Step)
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} has an 'if' clause
#pragma omp parallel for if (B[Step])
    EACH(A[I] += 1);
}

void threadLocal(void) {
  FILL(A);
  Own = 1;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} uses a thread-local variable
  FILL(B);
}

void port(volatile int *Port) {
  FILL(A);
  *Port = 1;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} cannot share the sequential 'store'
  FILL(B);
}

void sequentialLoop(int Steps) {
  for (int Step = 0; Step < Steps; ++Step) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} wait through long sequential code
    FILL(A);
    EACH(B[I] = B[A[I]]);
  }
}

void rareRegion(int Steps) {
  for (int Step = 0; Step < Steps; ++Step)
    if (B[Step])
      // CHECK-DAG: :[[@LINE+1]]:{{.*}} wait through long sequential code
      FILL(A);
}

void neverEnds(void) {
  while (1)
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} may end before its first region, or never
    FILL(A);
}

void tooManyBarriers(void) {
  FILL(A);
  A[0] = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} would cost more than the forks
  FILL(A);
}

static int scratch(int At) {
  int Large[N * 2];
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} large locals would all need the stack
#pragma omp parallel for
  EACH(Large[I] = I);
  return Large[At];
}

int largeLocals(int At) { return scratch(At) + scratch(At + 1); }

// The regions of the outer loop do not pay for the barriers of the inner one.
void costlyInnerLoop(int Steps) {
  int Outer = 0;
  do {
    // CHECK-DAG: :[[@LINE+2]]:{{.*}} would cost more than the forks
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} one fork serves 3 parallel regions,
    FILL(B);
    FILL(C);
    FILL(B);
    int Inner = 0;
    do {
      // CHECK-DAG: :[[@LINE+1]]:{{.*}} would cost more than the forks
      FILL(A);
      A[0] = 0;
    } while (++Inner < Steps);
  } while (++Outer < Steps);
}
