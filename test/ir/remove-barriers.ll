; RUN: %nvptx %s | %run(slip-remove-barriers) | FileCheck %s --implicit-check-not='call void @aligned' --implicit-check-not='fence seq'
; CHECK: (OMP190) [RemovedBarriers]

declare void @aligned() convergent "llvm.assume"="ompx_aligned_barrier"
declare void @unaligned() convergent

; CHECK-LABEL: define void @ends_and_twins
; CHECK: store
; CHECK-NEXT: call void @aligned
; CHECK-NEXT: load
define void @ends_and_twins(ptr %p) "kernel" {
  fence seq_cst
  call void @aligned()
  store i32 1, ptr %p
  call void @aligned()
  call void @aligned()
  load i32, ptr %p
  call void @aligned()
  fence seq_cst
  ret void
}

; CHECK-LABEL: define void @no_conflict
define void @no_conflict(ptr %p) "kernel" {
  %own = alloca i32
  load i32, ptr %p
  store i32 1, ptr %own
  call void @aligned()
  load i32, ptr %p
  ret void
}

; CHECK-LABEL: define void @read_then_write
; CHECK: call void @aligned
; CHECK: fence seq_cst
define void @read_then_write(ptr %p) "kernel" {
  load i32, ptr %p
  call void @aligned()
  store i32 1, ptr %p
  fence seq_cst
  store i32 1, ptr @out
  ret void
}

; CHECK-LABEL: define void @around_a_loop
; CHECK: call void @aligned
define void @around_a_loop(ptr %p, i1 %again) "kernel" {
  br label %loop
loop:
  call void @aligned()
  store i32 1, ptr %p
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Its caller may do anything before and after.
; CHECK-LABEL: define void @helper
; CHECK-NEXT: fence seq_cst
; CHECK-NEXT: call void @aligned
; CHECK-NEXT: ret void
define void @helper() {
  fence seq_cst
  call void @aligned()
  call void @aligned()
  ret void
}

; CHECK-LABEL: define void @other_barriers
; CHECK: call void @unaligned
; CHECK: call void @aligned
; CHECK: call void @unaligned
define void @other_barriers() "kernel" {
  call void @unaligned()
  call void @aligned()
  call void @unaligned()
  ret void
}

; This one is aligned only where all threads must get to it.
; CHECK-LABEL: define void @hardware
; CHECK-NEXT: br i1
; CHECK: call void @llvm.amdgcn.s.barrier
define void @hardware(i1 %some) "kernel" {
  call void @llvm.amdgcn.s.barrier()
  br i1 %some, label %then, label %exit
then:
  call void @llvm.amdgcn.s.barrier()
  br label %exit
exit:
  ret void
}
