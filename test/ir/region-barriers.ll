; The barriers at the ends of a region stay only if the code on the far side
; touches memory that threads share.
; DEFINE: %{check} = %nvptx - | %lower | FileCheck %s %no-runtime --implicit-check-not='call void @llvm.nvvm.bar'
; RUN: cat %s | %{check}
; RUN: %variant(private) | %{check}
; RUN: %variant(firstprivate) | %{check}
; RUN: %variant(read-before) | %{check} --check-prefixes=CHECK,START
; RUN: %variant(write-after) | %{check} --check-prefixes=CHECK,END
; RUN: %variant(copy-out) | %{check} --check-prefixes=CHECK,END
; One trip of a loop comes before the next, and one barrier sees to that.
; RUN: %variant(repeat) | %{check} --check-prefixes=CHECK,END

; CHECK-LABEL: define void @kernel
; START: call void @llvm.nvvm.bar
; CHECK: store volatile i32 1, ptr @out
; END: call void @llvm.nvvm.bar
; CHECK: ret void

define void @kernel(ptr %argument, i1 %again, i64 %size) "kernel" {
entry:
  %local = alloca [64 x i8]
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  ; if private: store volatile i32 0, ptr %local
  ; if firstprivate: call void @llvm.memcpy.p0.p0.i64(ptr %local, ptr %argument, i64 %size, i1 true)
  ; if read-before: load volatile i32, ptr @out
  br label %parallel
parallel:
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  br label %exit ; unless repeat
  ; if repeat: br i1 %again, label %parallel, label %exit
exit:
  ; if private: load volatile i32, ptr %local
  ; if write-after: store i32 2, ptr @out
  ; if copy-out: call void @llvm.memcpy.p0.p0.i64(ptr %argument, ptr %local, i64 %size, i1 true)
  ret void
}

define internal void @region(ptr %gtid, ptr %tid) {
  %level = call i32 @omp_get_level()
  store volatile i32 %level, ptr @out
  ret void
}
