// Where the copies of a reduction's arrays are kept, and what updates them.
// DEFINE: %{check} = %s %unpacked -Rpass-missed=slip-lower 2>&1 | FileCheck %s --implicit-check-not=remark: --implicit-check-not='call {{.*}}@__kmpc_' --implicit-check-not='atomicrmw f' --implicit-check-not='alloca ['
// RUN: %nvptx %{check} --check-prefixes=CHECK,WORKING
// RUN: %nvptx -g %{check}
// RUN: %amdgpu %{check}
// RUN: %device-ir -O2 -fpass-plugin=%plugin --offload-arch=gfx1100 %{check}

extern "C" {

// CHECK-LABEL: define {{.*}}_integers_l
// CHECK: atomicrmw add ptr {{.*}}, i32 1
// CHECK: atomicrmw add ptr {{.*}}, i32 %
// CHECK-NOT: atomicrmw
void integers(int N, int *Keys, int *Bins) {
#pragma omp target teams distribute parallel for reduction(+ : Bins[5 : 100])
  for (int I = 0; I < N; ++I)
    ++Bins[Keys[I]];
}

// CHECK-LABEL: define {{.*}}_beyond_shared_memory_l
// CHECK-NOT: {{addrspace\(3\)|barrier}}
// CHECK: atomicrmw max ptr
// CHECK-NOT: {{addrspace\(3\)|barrier|atomicrmw}}
void beyond_shared_memory(int N, int *Keys, int *Last) {
#pragma omp target teams distribute parallel for reduction(max : Last[ : 65536])
  for (int I = 0; I < N; ++I)
    if (I > Last[Keys[I]])
      Last[Keys[I]] = I;
}

// The teams count themselves twice, and none waits.
// CHECK-LABEL: define {{.*}}_reals_l
// CHECK: ballot
// CHECK-COUNT-2: atomicrmw add ptr {{.*}}, i64
// CHECK-NOT: load atomic
void reals(int N, int *Keys, float *X, double *Bins, double &Total) {
#pragma omp target teams distribute parallel for reduction(+ : Bins[ : 512],   \
                                                               Total)
  for (int I = 0; I < N; ++I) {
    Bins[Keys[I]] += X[I] * 0.5;
    Total += X[I];
  }
}

// Each warp has a record, so a quarter as many teams work.
// CHECK-LABEL: define {{.*}}_records_l
// WORKING: icmp {{.*(ult i32 .*, 256|ugt i32 .*, 255)}}
// CHECK: ballot
void records(int N, int *Keys, double *Bins) {
#pragma omp target teams distribute parallel for reduction(+ : Bins[ : 2000])
  for (int I = 0; I < N; ++I)
    Bins[Keys[I]] += 1;
}

// CHECK-LABEL: define {{.*}}_columns_l
// CHECK: ballot
void columns(int N, double (*A)[200], double *Sums) {
#pragma omp target teams distribute parallel for reduction(+ : Sums[ : 200])
  for (int I = 0; I < N; ++I)
    for (int J = 0; J < 200; ++J)
      Sums[J] += A[I][J];
}

static const float &larger(const float &X, const float &Y) {
  return X < Y ? Y : X;
}

// CHECK-LABEL: define {{.*}}_helpers_l
// CHECK: ballot
void helpers(int N, int *Keys, float *Low, float *High) {
#pragma omp target teams distribute parallel for reduction(min : Low[ : 99])   \
    reduction(max : High[ : 99])
  for (int I = 0; I < N; ++I) {
    auto Note = [&](int Key) { Low[Key] = __builtin_fminf(Low[Key], I); };
    Note(Keys[I]);
    High[I % 99] = larger(High[I % 99], I);
  }
}

// Each of the next kernels keeps one copy a thread.

// CHECK-LABEL: define {{.*}}_few_columns_l
// CHECK: alloca [90 x double]
// CHECK-NOT: ballot
void few_columns(int N, int M, double *A, double *Sums) {
#pragma omp target teams distribute parallel for reduction(+ : Sums[ : 90])
  for (int I = 0; I < N; ++I)
    for (int J = 0; J < M; ++J)
      Sums[J] += A[I * M + J];
}

// CHECK-LABEL: define {{.*}}_other_operator_l
// CHECK: alloca [100 x i32]
void other_operator(int N, int *Keys, int *Bins) {
#pragma omp target teams distribute parallel for reduction(+ : Bins[ : 100])
  for (int I = 0; I < N; ++I)
    Bins[Keys[I]] = 2 * Bins[Keys[I]] + 1;
}

// CHECK-LABEL: define {{.*}}_other_element_l
// CHECK: alloca [100 x i32]
void other_element(int N, int *Keys, int *Bins) {
#pragma omp target teams distribute parallel for reduction(+ : Bins[ : 100])
  for (int I = 0; I < N; ++I)
    Bins[Keys[I]] = Bins[I % 100] + 1;
}

// CHECK-LABEL: define {{.*}}_used_value_l
// CHECK: alloca [100 x i32]
void used_value(int N, int *Keys, int *Bins) {
#pragma omp target teams distribute parallel for reduction(+ : Bins[ : 100])
  for (int I = 0; I < N; ++I)
    Keys[I] = Bins[Keys[I]]++;
}

// CHECK-LABEL: define {{.*}}_either_array_l
// CHECK: alloca [100 x i32]
void either_array(int N, int *Keys, int *Bins) {
#pragma omp target teams distribute parallel for reduction(+ : Bins[ : 100])
  for (int I = 0; I < N; ++I)
    ++(Keys[I] < 100 ? Bins : Keys + N)[Keys[I]];
}

// A lane at the barrier could not meet the others.
// CHECK-LABEL: define {{.*}}_barrier_l
// CHECK: alloca [100 x double]
// CHECK-NOT: call {{.*}}ballot
void barrier(int N, int *Keys, double *Bins) {
#pragma omp target parallel reduction(+ : Bins[ : 100])
  for (int I = 0; I < N; ++I) {
    Bins[Keys[I]] += 1;
#pragma omp barrier
  }
}
}
