; `barrier` and `flush` become the hardware's. NVPTX has a cheaper, aligned
; barrier for where the whole block arrives together.
; RUN: %nvptx %s | %lower | FileCheck %s --check-prefixes=CHECK,ALIGNED %no-runtime
; RUN: %variant(idle) | %nvptx - | %lower | FileCheck %s --check-prefixes=CHECK,UNALIGNED %no-runtime
; RUN: %amdgpu %s | %lower | FileCheck %s --check-prefixes=CHECK,AMDGPU %no-runtime

; A second run does not take the plugin's own barrier for an obstacle.
; RUN: %nvptx %s | %opt -passes=slipstream -S -o %t.ll
; RUN: %unchanged(slipstream) && count 0 < %t.remarks

; CHECK-LABEL: define void @kernel
; CHECK: store i32 1, ptr @out
; ALIGNED-NEXT: call void @llvm.nvvm.{{barrier0|barrier.cta.sync.aligned.all}}(
; UNALIGNED-NEXT: call void @llvm.nvvm.{{barrier.sync|barrier.cta.sync.all}}(
; AMDGPU-NEXT: fence syncscope("workgroup") release
; AMDGPU-NEXT: call void @llvm.amdgcn.s.barrier()
; AMDGPU-NEXT: fence syncscope("workgroup") acquire
; CHECK-NEXT: store i32 2, ptr @out
; ALIGNED-NEXT: call void @llvm.nvvm.membar.gl()
; UNALIGNED-NEXT: call void @llvm.nvvm.membar.gl()
; AMDGPU-NEXT: fence syncscope("agent") seq_cst
; CHECK-NOT: barrier
; CHECK: ret void

define void @kernel() "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0) ; unless idle
  ; if idle: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 48, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  ret void
}

define internal void @region(ptr %gtid, ptr %tid) {
  store i32 1, ptr @out
  call void @__kmpc_barrier(ptr null, i32 0)
  store i32 2, ptr @out
  call void @__kmpc_flush(ptr null)
  ret void
}
