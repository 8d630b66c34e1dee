// A reduction of any type is shuffles, one barrier a block, and one count a
// team.
// DEFINE: %{check} = %unpacked -fno-unroll-loops -Rpass=slip-lower -fno-caret-diagnostics %s 2>&1 | sed -E -f %S/../ir/Inputs/neutral.sed | FileCheck %s --implicit-check-not='{{@(__kmpc_|omp_)}}' --implicit-check-not=@gpu.barrier --implicit-check-not=atomicrmw
// RUN: %nvptx %{check}
// RUN: %amdgpu %{check}
// RUN: %device-ir -O2 -fpass-plugin=%plugin --offload-arch=gfx1100 %{check}

// CHECK-COUNT-5: [LoweredFlat]

// CHECK-LABEL: define {{.*}}_sum_l
// CHECK: @gpu.shuffle
// CHECK: store {{.*}} ptr addrspace(3)
// CHECK: @gpu.barrier
// CHECK: load {{.*}} ptr addrspace(3)
// CHECK: @gpu.fence
// CHECK: atomicrmw add {{.*}} syncscope("gpu") monotonic
// CHECK: load atomic {{.*}} syncscope("gpu") monotonic
// CHECK: @gpu.fence
// CHECK: @gpu.shuffle
double sum(int N, double *A) {
  double Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)
  for (int I = 0; I < N; ++I)
    Sum += A[I];
  return Sum;
}

// CHECK-LABEL: define {{.*}}_several_l
// CHECK: @gpu.barrier
// CHECK: atomicrmw add
long several(int N, char *A) {
  char Max = 0;
  short Bits = 0;
  long Sum = 0;
#pragma omp target teams distribute parallel for reduction(max : Max)          \
    reduction(| : Bits) reduction(+ : Sum)
  for (int I = 0; I < N; ++I) {
    Max = A[I] > Max ? A[I] : Max;
    Bits |= A[I];
    Sum += A[I];
  }
  return Max + Bits + Sum;
}

// CHECK-LABEL: define {{.*}}_array_l
// CHECK: @gpu.barrier
// CHECK: atomicrmw add
int array(int N, int *A) {
  int Bins[15] = {0};
#pragma omp target teams distribute parallel for reduction(+ : Bins)
  for (int I = 0; I < N; ++I)
    ++Bins[A[I]];
  return Bins[0];
}

// Each thread is a team here, and a block has one record.
// CHECK-LABEL: define {{.*}}_teamsOnly_l
// CHECK: @gpu.shuffle
// CHECK: @gpu.barrier
// CHECK: atomicrmw add
int teamsOnly(int N, int *A) {
  int Sum = 0;
#pragma omp target teams distribute reduction(+ : Sum)
  for (int I = 0; I < N; ++I)
    Sum += A[I];
  return Sum;
}

// CHECK-LABEL: define {{.*}}_oneTeam_l
// CHECK: @gpu.shuffle
// CHECK: @gpu.barrier
int oneTeam(int N, int *A) {
  int Sum = 0;
#pragma omp target parallel for reduction(+ : Sum) map(Sum)
  for (int I = 0; I < N; ++I)
    Sum += A[I];
  return Sum;
}
