; RUN: %nvptx %s > %t.ll
; RUN: %unchanged(print<slip-kernels>) && FileCheck %s --check-prefix=KERNELS --match-full-lines < %t.remarks
; RUN: %unchanged(print<slip-runtime-use>) && FileCheck %s --check-prefix=USE --match-full-lines < %t.remarks

; KERNELS: two:4: all-threads max-block=128 idle-threads
; KERNELS-NEXT: empty: all-threads max-block=128
; KERNELS-NEXT: blocked: IndirectCall

; What a function needs reaches its callers, also around a cycle.
; USE: __omp_offloading_1_2_two_l4: state teams parallel worksharing local=24
; USE-NEXT: outline: state parallel worksharing local=24
; USE-NEXT: region: state worksharing local=24
; USE-NEXT: pure:
; USE-NEXT: unreached:
; USE-NEXT: empty: state teams
; USE-NEXT: blocked: state teams barrier synchronization publication unknown hidden-region blocker=IndirectCall
; USE-NEXT: ping: state barrier synchronization publication unknown hidden-region blocker=IndirectCall
; USE-NEXT: pong: state barrier synchronization publication unknown hidden-region blocker=IndirectCall

define void @__omp_offloading_1_2_two_l4() "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @outline()
  ret void
}

define internal void @outline() {
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 7, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  ret void
}

define internal void @region(ptr %gtid, ptr %tid) {
  %small = call ptr @__kmpc_alloc_shared(i64 8)
  %large = call ptr @__kmpc_alloc_shared(i64 24)
  %unused = call ptr @__kmpc_alloc_shared(i64 99)
  store i8 0, ptr %small
  store i8 0, ptr %large
  call void @__kmpc_dispatch_init_4(ptr null, i32 0, i32 35, i32 0, i32 9, i32 1, i32 1)
  call void @pure()
  ret void
}

define void @pure() { ret void }
define void @unreached() { ret void }

define void @empty() "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  ret void
}

define void @blocked(ptr %f) "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @ping(ptr %f)
  ret void
}

define void @ping(ptr %f) {
  call void %f()
  call void @pong(ptr %f)
  ret void
}

define void @pong(ptr %f) {
  call void @__kmpc_barrier(ptr null, i32 0)
  call void @ping(ptr %f)
  ret void
}
