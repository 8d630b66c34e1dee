; A generic kernel's block that is smaller than a warp has no workers.
; RUN: %nvptx %s | %run(slip-serialize-regions,slip-serialize-regions) | FileCheck %s
; CHECK: [[SMALL:%.+]] = icmp ult i32 %{{.*}}, 32
; CHECK-NEXT: [[THREADS:%.+]] = select i1 [[SMALL]], i32 1, i32 160
; CHECK-NEXT: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 [[THREADS]],

; RUN: %variant(warp) | %nvptx - > %t.ll && %unchanged(slip-serialize-regions)
; RUN: %variant(spmd) | %nvptx - > %t.ll && %unchanged(slip-serialize-regions)
; RUN: %variant(shared) | %nvptx - > %t.ll && %unchanged(slip-serialize-regions)

@own = weak_odr protected constant %environment { %configuration {
  i8 1, i8 1, i8 1, i32 1, i32 2, ; unless warp|spmd
  ; if warp: i8 1, i8 1, i8 1, i32 1, i32 32,
  ; if spmd: i8 0, i8 1, i8 2, i32 1, i32 2,
  i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

define void @kernel() "kernel" {
  call i32 @__kmpc_target_init(ptr @own, ptr null)
  call void @fork()
  call void @__kmpc_target_deinit()
  ret void
}

; if shared: define void @other() "kernel" {
; if shared:   call i32 @__kmpc_target_init(ptr @spmd, ptr null)
; if shared:   call void @fork()
; if shared:   ret void
; if shared: }

define internal void @fork() {
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 160, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  ret void
}

define internal void @region(ptr %gtid, ptr %tid) {
  ret void
}
