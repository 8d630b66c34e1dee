// Kernels that the front end leaves to the runtime's state machine.
// DEFINE: %{check} = %s -fno-unroll-loops -Rpass=slip-lower -fno-caret-diagnostics 2> %t.remarks | sed -E -f %S/../ir/Inputs/neutral.sed | FileCheck %s --implicit-check-not='{{@(__kmpc_|omp_)}}' --implicit-check-not=@gpu.barrier && FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %nvptx %{check}
// RUN: %amdgpu %{check}
// RUN: %device-ir -O2 -fpass-plugin=%plugin --offload-arch=gfx1100 %{check}

int omp_get_num_teams(void);
int omp_get_team_num(void);
int omp_get_thread_num(void);

__attribute__((noinline)) static void update(double *X) { *X += 1; }

// REMARK: 'plain:{{.*}} [LoweredSequential]
// CHECK-LABEL: define {{.*}}_plain_l
// CHECK: [[THREAD:%.+]] = {{.*}} @gpu.thread()
// CHECK: icmp eq i32 [[THREAD]], 0
// CHECK: store double
void plain(double *A) {
#pragma omp target
  A[0] = 1;
}

// REMARK: 'distribute:{{.*}} [LoweredFlat]
// CHECK-LABEL: define {{.*}}_distribute_l
// CHECK: call {{.*}} @update(
void distribute(int N, double *A) {
#pragma omp target teams distribute
  for (int I = 0; I < N; ++I)
    update(&A[I]);
}

// REMARK: 'loop:{{.*}} [LoweredFlat]
// CHECK-LABEL: define {{.*}}_loop_l
// CHECK: call {{.*}} @update(
void loop(int N, double *A) {
#pragma omp target teams loop
  for (int I = 0; I < N; ++I)
    update(&A[I]);
}

// REMARK: 'counted:{{.*}} [LoweredSequential]
void counted(int N, double *A) {
#pragma omp target teams distribute num_teams(N)
  for (int I = 0; I < N; ++I)
    A[I] = 1;
}

// REMARK: 'asks:{{.*}} [LoweredSequential]
void asks(int N, double *A) {
#pragma omp target teams distribute
  for (int I = 0; I < N; ++I)
    A[I] = omp_get_num_teams();
}

// REMARK: 'chunked:{{.*}} [LoweredSequential]
void chunked(int N, double *A) {
#pragma omp target teams distribute dist_schedule(static, 4)
  for (int I = 0; I < N; ++I)
    A[I] = 1;
}

// A row's sum is in shared memory. The barrier between its initialization and
// the region also keeps one row's reduction apart from the next. The copy for
// warps has no barrier of a block.
// REMARK: 'rows:{{.*}} [LoweredTeams]
// CHECK-LABEL: define {{.*}}_rows_l
// CHECK: @gpu.barrier
// CHECK: @gpu.shuffle
// CHECK: @gpu.barrier
// CHECK: @gpu.barrier
// CHECK: @gpu.warp.barrier
// CHECK: @gpu.shuffle
void rows(int N, double *A, double *Sums) {
#pragma omp target teams distribute
  for (int I = 0; I < N; ++I) {
    double Sum = 0;
#pragma omp parallel for reduction(+ : Sum)
    for (int J = 0; J < N; ++J)
      Sum += A[I * N + J];
    Sums[I] = Sum;
  }
}

// Code in the style of CUDA has the barrier of its source and no other.
// REMARK: 'reverse:{{.*}} [LoweredTeams]
// CHECK-LABEL: define {{.*}}_reverse_l
// CHECK: @slipstream_team_local
// CHECK: store double
// CHECK: @gpu.barrier
// CHECK: @slipstream_team_local
// CHECK: load double
void reverse(int Blocks, double *A) {
#pragma omp target teams num_teams(Blocks) thread_limit(64)
  {
    double Tile[64];
#pragma omp parallel
    {
      int Thread = omp_get_thread_num();
      double *Mine = &A[omp_get_team_num() * 64 + Thread];
      Tile[Thread] = *Mine;
#pragma omp barrier
      *Mine = Tile[63 - Thread];
    }
  }
}
