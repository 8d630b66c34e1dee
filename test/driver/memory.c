// Mapped data is reached by global instructions, and read-only data by the
// GPU's path for constants.
// RUN: %nvptx %s | llc -mcpu=sm_90 | FileCheck %s --check-prefixes=CHECK,PTX --implicit-check-not='{{(ld|st)\.[bfsu][0-9]}}'
// RUN: %amdgpu %s | llc -mcpu=gfx90a | FileCheck %s --check-prefixes=CHECK,GCN --implicit-check-not='{{flat_(load|store)}}'
// RUN: %nvptx %s -fplugin=%plugin -Xclang -mllvm -Xclang -slipstream=no-read-only-loads | not grep invariant.load
// RUN: %nvptx %s -Rpass='slip-(global|read)' -o /dev/null 2>&1 | FileCheck %s --check-prefix=REMARK

struct Rows {
  int Length;
  double **Row;
};

// CHECK-LABEL: {{(.entry |^)__omp_offloading_.*_clear_l[0-9]+[(:]}}
// PTX: ld.global.nc.{{[bu]64}}
// PTX: st.global
// GCN: global_store
void clear(int N, struct Rows *M) {
  // REMARK-DAG: memory.c:[[@LINE+2]]:{{.*}} [GlobalPointers]
  // REMARK-DAG: memory.c:[[@LINE+1]]:{{.*}} [ReadOnlyLoads]
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
    M->Row[I][M->Length - 1] = 0;
}

// All lanes read the same element, and do so after a store.
// CHECK-LABEL: {{(.entry |^)__omp_offloading_.*_mark_l[0-9]+[(:]}}
// PTX: ld.global.nc.{{[bsu]32}}
// GCN-NOT: global_load
// GCN: s_endpgm
void mark(int N, int Count, const int *Places, float *Out) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
    for (int K = 0; K < Count; ++K)
      Out[Places[K] + I] = K;
}

// These arrays may overlap.
// CHECK-LABEL: {{(.entry |^)__omp_offloading_.*_outer_l[0-9]+[(:]}}
// PTX-NOT: ld.global.nc
void outer(int N, const float *A, const float *B, float *C) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
    // REMARK-DAG: memory.c:[[@LINE+1]]:{{.*}} [HoistedLoads]
    for (int K = 0; K < N; ++K)
      C[K * N + I] = A[I] * B[K];
}
