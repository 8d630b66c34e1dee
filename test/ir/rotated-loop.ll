; In the device link, LLVM has already moved the loops' tests to the bottom.
; RUN: %nvptx %S/Inputs/parallel.ll %s | %lower | FileCheck %s %no-runtime
; RUN: %nvptx %S/Inputs/parallel.ll %s | %opt -passes=slipstream | %loops | FileCheck %s --check-prefix=ONE

; A thread without an iteration must still skip the loop.
; CHECK: [LoweredFlat]
; CHECK-DAG: [[THREAD:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.tid.x()
; CHECK-DAG: [[SIZE:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
; CHECK: [[ENTER:%.+]] = icmp {{.*}}[[THREAD]]
; CHECK: br i1 [[ENTER]]
; CHECK: [[I:%.+]] = phi i32 {{.*}}[ [[THREAD]],
; CHECK: store volatile i32 [[I]], ptr @out
; CHECK: [[NEXT:%.+]] = add {{.*}}i32 [[I]], [[SIZE]]
; CHECK: icmp {{.*}} [[NEXT]],

; ONE: Loop at depth 1
; ONE-NOT: Loop at

define internal void @region(ptr %gtid, ptr %tid) {
entry:
  %is.last = alloca i32
  %lb = alloca i32
  %ub = alloca i32
  %st = alloca i32
  %last = load i32, ptr @n
  store i32 0, ptr %lb
  store i32 %last, ptr %ub
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %is.last, ptr %lb, ptr %ub, ptr %st, i32 1, i32 1)
  %first.lower = load i32, ptr %lb
  %first.end = load i32, ptr %ub
  %first.upper = call i32 @llvm.smin.i32(i32 %first.end, i32 %last)
  %stride = load i32, ptr %st
  %is.empty = icmp sgt i32 %first.lower, %first.upper
  br i1 %is.empty, label %exit, label %chunk
chunk:
  %lower = phi i32 [ %first.lower, %entry ], [ %next.lower, %next.chunk ]
  %upper = phi i32 [ %first.upper, %entry ], [ %next.upper, %next.chunk ]
  br label %body
body:
  %i = phi i32 [ %lower, %chunk ], [ %next, %body ]
  store volatile i32 %i, ptr @out
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %i, %upper
  br i1 %more, label %body, label %next.chunk
next.chunk:
  %next.lower = add nsw i32 %lower, %stride
  %next.end = add nsw i32 %upper, %stride
  %next.upper = call i32 @llvm.smin.i32(i32 %next.end, i32 %last)
  %is.done = icmp sgt i32 %next.lower, %next.upper
  br i1 %is.done, label %exit, label %chunk
exit:
  ret void
}
