; The runtime needs a whole warp in a generic kernel's block.
; RUN: %nvptx %s | %run(slip-widen-blocks) | FileCheck %s --implicit-check-not=maxntid
; CHECK: @own = {{.*}} { i8 1, i8 1, i8 1, i32 1, i32 32,

; RUN: %variant(warp) | %nvptx - > %t.ll && %unchanged(slip-widen-blocks)
; RUN: %variant(spmd) | %nvptx - > %t.ll && %unchanged(slip-widen-blocks)
; RUN: %variant(no-region) | %nvptx - > %t.ll && %unchanged(slip-widen-blocks)

@own = weak_odr protected constant %environment { %configuration {
  i8 1, i8 1, i8 1, i32 1, i32 2, ; unless warp|spmd
  ; if warp: i8 1, i8 1, i8 1, i32 1, i32 32,
  ; if spmd: i8 0, i8 1, i8 2, i32 1, i32 2,
  i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

define void @kernel() "kernel" "nvvm.maxntid"="2" {
  call i32 @__kmpc_target_init(ptr @own, ptr null)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0) ; unless no-region
  call void @__kmpc_target_deinit()
  ret void
}

define internal void @region(ptr %gtid, ptr %tid) {
  ret void
}
