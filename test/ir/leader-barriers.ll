; A guard has a barrier on the side where another thread's access may conflict.
; CHECK-LABEL: define void @kernel

; All threads must have read a value before the leader overwrites it.
; RUN: %variant(overwrite) | %check-both --check-prefixes=CHECK,OVERWRITE
; OVERWRITE: load i32, ptr %p
; OVERWRITE: call void @gpu.barrier()
; OVERWRITE: store i32 1, ptr %p

; They must wait for what it writes.
; RUN: %variant(read-back) | %check-both --check-prefixes=CHECK,READ-BACK
; READ-BACK: store i32 1, ptr %p
; READ-BACK: call void @gpu.barrier()
; READ-BACK: load i32, ptr %q

; The leader's own accesses are in order, also from one guard to the next.
; RUN: %variant(neighbours) | %check-both --check-prefixes=CHECK,NEIGHBOURS
; RUN: %variant(own-read) | %check-both --check-prefixes=CHECK,NEIGHBOURS --implicit-check-not=slipstream_broadcast
; NEIGHBOURS: br i1 %is.leader
; NEIGHBOURS: store i32 {{.+}}, ptr %p
; NEIGHBOURS: br i1 %is.leader
; NEIGHBOURS: store i32 2, ptr %q

; One barrier serves both the end of a region and the guard after it.
; RUN: %variant(after-region) | %check-both --check-prefixes=CHECK,AFTER
; AFTER: store i32 3, ptr @out
; AFTER: call void @gpu.barrier()
; AFTER: store i32 2, ptr %q

; Another team may set a flag at any time. If it steers the threads to a guard,
; they agree on it by leaving the load to the leader.
; RUN: %variant(flag) | %check-both --check-prefixes=CHECK,FLAG
; FLAG: br i1 %is.leader
; FLAG: %value = load i32, ptr %p
; FLAG: store i32 %value, ptr addrspace(3) @slipstream_broadcast
; FLAG: call void @gpu.barrier()
; FLAG: [[FLAG_VALUE:%.+]] = load i32, ptr addrspace(3) @slipstream_broadcast
; FLAG: icmp ne i32 [[FLAG_VALUE]], 0

; In a loop, the leader must not take a ticket before all have the last one.
; RUN: %variant(tickets) | %check-both --check-prefixes=CHECK,TICKETS
; TICKETS-DAG: call void @gpu.barrier()
; TICKETS-DAG: call void @gpu.barrier()
; TICKETS-DAG: atomicrmw
; TICKETS-DAG: load i32, ptr addrspace(3) @slipstream_broadcast

; A region that a helper starts gets the block, even if the helper is noinline.
; RUN: %variant(helper) | %check-both --check-prefixes=CHECK,HELPER --implicit-check-not=@outline
; HELPER: br i1 %is.leader
; HELPER: store i32 4, ptr %p
; HELPER: call void @gpu.barrier()
; HELPER-NOT: br i1
; HELPER: store i32 3, ptr @out

; CHECK: ret void

@generic = weak_odr protected constant %environment { %configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

define void @kernel(ptr %p, ptr %q, i1 %flag) "kernel" {
entry:
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0) ; unless helper
  ; if helper: call void @outline(ptr %p)
  br label %first
first:
  ; if overwrite|flag: %value = load i32, ptr %p
  ; if overwrite|read-back|neighbours: store i32 1, ptr %p
  ; if read-back: %value = load i32, ptr %q
  ; if own-read: %own = load i32, ptr %q
  ; if own-read: store i32 %own, ptr %p
  ; if tickets: %value = atomicrmw add ptr %p, i32 1 monotonic
  ; if overwrite|read-back|flag|tickets: %more = icmp ne i32 %value, 0
  ; if tickets: br i1 %more, label %first, label %exit
  ; if overwrite|read-back|flag: br i1 %more, label %second, label %exit
  br i1 %flag, label %second, label %exit ; unless overwrite|read-back|flag|tickets
second:
  ; if overwrite|read-back: call void @halt()
  ; if own-read: store i32 %own, ptr @out
  ; if neighbours|own-read|after-region|flag: store i32 2, ptr %q
  br label %exit
exit:
  ret void
}

; if helper: define internal void @outline(ptr %p) noinline {
; if helper:   store i32 4, ptr %p
; if helper:   call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
; if helper:   ret void
; if helper: }

define internal void @region(ptr %gtid, ptr %tid) {
  ; if after-region|helper: store i32 3, ptr @out
  ret void
}

; All threads must know whether to call this, and it touches no memory.
define void @halt() noinline noreturn memory(none) {
  br label %forever
forever:
  br label %forever
}
