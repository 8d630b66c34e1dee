; In generic mode, a region cannot reach the initial thread's stack.
; RUN: %nvptx %s | %run(slip-share-captures) | FileCheck %s
; CHECK: @[[LOCAL:slipstream_team_local[^ ]*]] = internal {{.*}}addrspace(3) global [4 x i8]
; CHECK: define void @kernel
; CHECK-NOT: alloca i32
; CHECK: @[[LOCAL]]

; RUN: %variant(spmd) | %nvptx - > %t.ll && %unchanged(slip-share-captures)
; RUN: %variant(large) | %nvptx - > %t.ll && %unchanged(slip-share-captures)

@generic = weak_odr protected constant %environment { %configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

define void @kernel() "kernel" {
  %captures = alloca ptr
  %local = alloca i32 ; unless large
; if large: %local = alloca [100000 x i32]
  call i32 @__kmpc_target_init(ptr @generic, ptr null) ; unless spmd
; if spmd: call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  store ptr %local, ptr %captures
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %captures, i64 1)
  ret void
}

define internal void @region(ptr %gtid, ptr %tid, ptr %local) {
  store i32 1, ptr %local
  ret void
}
