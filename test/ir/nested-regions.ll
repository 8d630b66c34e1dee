; A region inside a region has one thread, whatever it asks for, and its
; barriers wait for nobody.
; RUN: %nvptx %S/Inputs/parallel.ll %s | %opt -passes='slipstream,globaldce,inline,instcombine,simplifycfg' -S \
; RUN:   | FileCheck %s %no-runtime --implicit-check-not='call void @llvm.nvvm.bar'

; CHECK-LABEL: define void @kernel
; CHECK: [[OUTER:%.+]] = call {{.*}}@llvm.nvvm.read.ptx.sreg.tid.x()
; CHECK: store volatile i32 0, ptr @out
; CHECK-NEXT: store volatile i32 1, ptr @out
; CHECK-NEXT: store volatile i32 2, ptr @out
; CHECK-NEXT: store volatile i32 [[OUTER]], ptr @out

declare i32 @omp_get_ancestor_thread_num(i32)

define internal void @region(ptr %gtid, ptr %tid) {
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 8, i32 -1, ptr @inner, ptr null, ptr null, i64 0)
  ret void
}

define internal void @inner(ptr %gtid, ptr %tid) {
  %thread = call i32 @omp_get_thread_num()
  %threads = call i32 @omp_get_num_threads()
  %level = call i32 @omp_get_level()
  %outer = call i32 @omp_get_ancestor_thread_num(i32 1)
  call void @__kmpc_barrier(ptr null, i32 0)
  store volatile i32 %thread, ptr @out
  store volatile i32 %threads, ptr @out
  store volatile i32 %level, ptr @out
  store volatile i32 %outer, ptr @out
  ret void
}
