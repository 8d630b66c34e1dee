// `collapse` leaves no 64-bit division in the loop.
// DEFINE: %{loops} = opt -passes='loop(print)' -disable-output 2>&1 | FileCheck %s
// RUN: %nvptx %s %unpacked -fno-unroll-loops | %{loops}
// RUN: %amdgpu %s %unpacked -fno-unroll-loops | %{loops}
// RUN: %nvptx %s %unpacked -fno-unroll-loops -DUNSIGNED | %{loops}
// RUN: %nvptx %s -fplugin=%plugin -Xclang -mllvm -Xclang -slipstream=no-carry-divisions | %{loops} --check-prefix=DIVIDES

// DIVIDES: ; Loop:
// DIVIDES-NOT: ; Exit blocks
// DIVIDES: {{(div|rem) i64}}

#ifdef UNSIGNED
typedef unsigned Index;
#else
typedef int Index;
#endif

// CHECK: ; Loop:
// CHECK-NOT: {{(div|rem) i64}}
// CHECK: store double
// CHECK-NOT: {{(div|rem) i64}}
// CHECK: ; Exit blocks
void plane(Index Rows, Index Columns, double *A) {
#pragma omp target teams distribute parallel for collapse(2)
  for (Index I = 1; I < Rows - 1; ++I)
    for (Index J = 1; J < Columns - 1; ++J)
      A[I * Columns + J] = I - J;
}

// CHECK: ; Loop:
// CHECK-NOT: {{(div|rem) i64}}
// CHECK: store float
// CHECK-NOT: {{(div|rem) i64}}
// CHECK: ; Exit blocks
// CHECK-NOT: ; Loop:
void box(Index X, Index Y, Index Z, float *A) {
#pragma omp target teams distribute parallel for collapse(3)
  for (Index I = 0; I < X; ++I)
    for (Index J = 0; J < Y; ++J)
      for (Index K = 0; K < Z; ++K)
        A[(I * Y + J) * Z + K] = I - J * K;
}
