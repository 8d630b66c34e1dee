; Only OpenMP kernels for a GPU are lowered, and nothing is said about the rest.
; DEFINE: %{ignored} = %unchanged(slipstream<no-annotate-runtime>,slip-lower-kernels) && count 0 < %t.remarks
; RUN: %nvptx %s | %lower | FileCheck %s
; CHECK: [Lowered]

; A host module, and one without OpenMP:
; RUN: %nvptx %s | sed 's/"openmp-device"/"other"/' > %t.ll && %{ignored}
; RUN: %nvptx %s | sed 's/"openmp/"other/' > %t.ll && %{ignored}
; A device that is no GPU:
; RUN: %nvptx %s | sed 's/nvptx64-nvidia-cuda/x86_64-pc-linux-gnu/' > %t.ll && %{ignored}
; A kernel that never had the runtime, as with `ompx_bare`:
; RUN: %variant(bare) | %nvptx - > %t.ll && %{ignored}
; No kernel:
; RUN: %nvptx > %t.ll && %{ignored}

declare void @elsewhere() "kernel"

define void @kernel() "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null) ; unless bare
  %unused = add i32 1, 2
  ret void
}
