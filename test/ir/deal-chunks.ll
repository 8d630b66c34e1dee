; In generic mode, a dynamic loop's chunks are dealt out without the runtime.
; RUN: %nvptx %s | %run(slip-deal-chunks) | FileCheck %s --implicit-check-not='call {{.*}}@__kmpc_dispatch'
; RUN: %amdgpu %s | %run(slip-deal-chunks) | FileCheck %s --implicit-check-not='call {{.*}}@__kmpc_dispatch'
; CHECK: take this loop's chunks in turn{{.*}} [DealtChunks]
; CHECK: call i32 @omp_get_thread_num()
; CHECK: call i32 @omp_get_num_threads()

; RUN: %variant(spmd) | %nvptx - > %t.ll && %unchanged(slip-deal-chunks)
; RUN: %variant(ordered) | %nvptx - > %t.ll && %unchanged(slip-deal-chunks)

@generic = weak_odr protected constant %environment { %configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

define void @kernel() "kernel" {
  call i32 @__kmpc_target_init(ptr @generic, ptr null) ; unless spmd
; if spmd: call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  ret void
}

define internal void @region(ptr %gtid, ptr %tid) {
  call void @__kmpc_dispatch_init_4(ptr null, i32 0, i32 35, i32 0, i32 99, i32 1, i32 1)
; if ordered: call void @__kmpc_dispatch_init_4(ptr null, i32 0, i32 67, i32 0, i32 99, i32 1, i32 1)
  %more = call i32 @__kmpc_dispatch_next_4(ptr null, i32 0, ptr @out, ptr @out, ptr @out, ptr @out)
  store i32 %more, ptr @out
  call void @__kmpc_dispatch_deinit(ptr null, i32 0)
  ret void
}
