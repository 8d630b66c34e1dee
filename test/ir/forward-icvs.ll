; RUN: cat %S/Inputs/libomp.ll %s > %t.in
; RUN: %opt -passes='slip-forward-icvs<sure-threads=8>' %remarks -S %t.in -o %t.ll 2> %t.said
; RUN: FileCheck %s < %t.ll
; RUN: FileCheck %s --check-prefix=REMARK < %t.said
; RUN: %unchanged(slip-forward-icvs<sure-threads=8>)
; REMARK: 'omp_get_max_threads' is replaced by the value that was set [ForwardedICV]
; REMARK: fewer than the 9 threads that were set; {{.*}} [UnsureThreads]
; REMARK-NOT: UnsureThreads

; RUN: %opt -passes=slipstream -S %t.in | FileCheck %s --check-prefix=DEFAULT
; DEFAULT-LABEL: @threads(
; DEFAULT: @use(i32 %eight)
; DEFAULT: @use(i32 1)

; RUN: %opt -passes='print<slip-icvs>' -disable-output %t.in 2>&1 | FileCheck %s --check-prefix=PRINT
; PRINT: threads: nthreads-var set to 8
; PRINT-NEXT: threads: nthreads-var set to -3
; PRINT-NEXT: threads: nthreads-var set to 9
; PRINT-NEXT: threads: nthreads-var set to %n
; PRINT: clobbered: default-device-var unknown

; RUN: sed 's/"openmp"/"other"/' %t.in > %t.ll && %unchanged(slip-forward-icvs)
; RUN: cp %t.in %t.ll && %unchanged(slipstream<no-annotate-runtime;no-forward-icvs;no-merge-queries>)

; CHECK-LABEL: @threads(
; CHECK: @use(i32 8)
; CHECK: @use(i32 1)
; CHECK: @use(i32 %nine)
; CHECK: @use(i32 %any)
define void @threads(i32 %n) {
  call void @omp_set_num_threads(i32 8)
  %eight = call i32 @omp_get_max_threads()
  call void @use(i32 %eight)
  call void @omp_set_num_threads(i32 -3)
  %negative = call i32 @omp_get_max_threads()
  call void @use(i32 %negative)
  call void @omp_set_num_threads(i32 9)
  %nine = call i32 @omp_get_max_threads()
  call void @use(i32 %nine)
  call void @omp_set_num_threads(i32 %n)
  %any = call i32 @omp_get_max_threads()
  call void @use(i32 %any)
  ret void
}

; CHECK-LABEL: @others(
; CHECK: [[FLAG:%.+]] = icmp ne i32 %n, 0
; CHECK-NEXT: [[WIDE:%.+]] = zext i1 [[FLAG]] to i32
; CHECK-NEXT: @use(i32 [[WIDE]])
; CHECK-NEXT: @use(i32 %n)
; CHECK-NEXT: @use(i32 3)
; CHECK: @use(i32 %ignored)
; CHECK: @use(i32 %nested)
define void @others(i32 %n) {
  call void @omp_set_dynamic(i32 %n)
  call void @omp_set_default_device(i32 %n)
  call void @omp_set_max_active_levels(i32 3)
  %dynamic = call i32 @omp_get_dynamic()
  call void @use(i32 %dynamic)
  %device = call i32 @omp_get_default_device()
  call void @use(i32 %device)
  %levels = call i32 @omp_get_max_active_levels()
  call void @use(i32 %levels)
  call void @omp_set_max_active_levels(i32 -1)
  %ignored = call i32 @omp_get_max_active_levels()
  call void @use(i32 %ignored)
  call void @omp_set_max_active_levels(i32 3)
  call void @omp_set_nested(i32 0)
  %nested = call i32 @omp_get_max_active_levels()
  call void @use(i32 %nested)
  ret void
}

define void @set(i32 %n) {
  call void @omp_set_default_device(i32 %n)
  ret void
}

define void @recursive(i1 %c) {
  br i1 %c, label %again, label %done
again:
  call void @omp_set_dynamic(i32 1)
  call void @recursive(i1 false)
  br label %done
done:
  ret void
}

; CHECK-LABEL: define internal i32 @inherits(
; CHECK-NEXT: ret i32 2
define internal i32 @inherits() {
  %device = call i32 @omp_get_default_device()
  ret i32 %device
}

; CHECK-LABEL: define internal i32 @callers_differ(
; CHECK: ret i32 %device
define internal i32 @callers_differ() {
  %device = call i32 @omp_get_default_device()
  ret i32 %device
}

; CHECK-LABEL: define i32 @visible(
; CHECK: ret i32 %device
define i32 @visible() {
  %device = call i32 @omp_get_default_device()
  ret i32 %device
}

; CHECK-LABEL: define internal i32 @unseen_caller(
; CHECK: ret i32 %device
define internal i32 @unseen_caller() {
  %device = call i32 @omp_get_default_device()
  ret i32 %device
}

; CHECK-LABEL: @across_calls(
; CHECK: @use(i32 2)
; CHECK: ret i32 %dynamic
define i32 @across_calls(i1 %c) {
  call void @omp_set_dynamic(i32 0)
  call void @set(i32 2)
  call void @recursive(i1 %c)
  call i32 @callers_differ()
  call i32 @visible()
  call i32 @unseen_caller()
  %saved = call i32 @omp_get_default_device()
  call void @use(i32 %saved)
  call void @set(i32 5)
  call i32 @callers_differ()
  call void @set(i32 %saved)
  call i32 @inherits()
  %dynamic = call i32 @omp_get_dynamic()
  ret i32 %dynamic
}

define weak void @replaceable() {
  call void @omp_set_default_device(i32 1)
  ret void
}

; CHECK-LABEL: @clobbered(
; CHECK-COUNT-6: call i32 @omp_get_default_device()
define void @clobbered() {
  call void @set(i32 1)
  call void @unknown()
  call i32 @omp_get_default_device()
  call void @replaceable()
  call i32 @omp_get_default_device()
  call void @set(i32 1)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 0, ptr @unknown)
  call i32 @omp_get_default_device()
  call void @set(i32 1)
  call void @__kmpc_end_serialized_parallel(ptr null, i32 0)
  call i32 @omp_get_default_device()
  call void @set(i32 1)
  call void @__kmpc_omp_task_complete_if0(ptr null, i32 0, ptr null)
  call i32 @omp_get_default_device()
  call void @set(i32 1)
  call void @unoptimized()
  call i32 @omp_get_default_device()
  ret void
}

; CHECK-LABEL: @loop(
; CHECK: @use(i32 %carried)
; CHECK: @use(i32 1)
define void @loop(i1 %c) {
entry:
  call void @set(i32 0)
  call void @omp_set_dynamic(i32 4)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %carried = call i32 @omp_get_default_device()
  call void @use(i32 %carried)
  %dynamic = call i32 @omp_get_dynamic()
  call void @use(i32 %dynamic)
  call void @set(i32 %next)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @never_returns() {
  call void @unknown()
  unreachable
}

; CHECK-LABEL: @not_dominated(
; CHECK: ret i32 %device
define i32 @not_dominated(i1 %c, i32 %n) {
  br i1 %c, label %live, label %dead
live:
  %next = add i32 %n, 1
  call void @set(i32 %next)
  br label %join
dead:
  call void @never_returns()
  br label %join
join:
  %device = call i32 @omp_get_default_device()
  ret i32 %device
}

; CHECK-LABEL: @throws(
; CHECK: ret i32 7
; CHECK: ret i32 %caught
define i32 @throws() personality ptr @personality {
  invoke void @set(i32 7) to label %next unwind label %pad
next:
  %device = invoke i32 @omp_get_default_device() to label %done unwind label %pad
done:
  ret i32 %device
pad:
  landingpad { ptr, i32 } cleanup
  %caught = call i32 @omp_get_default_device()
  ret i32 %caught
}

; CHECK-LABEL: @coroutine(
; CHECK: call i32 @omp_get_default_device()
define void @coroutine() presplitcoroutine {
  call void @set(i32 1)
  call i32 @omp_get_default_device()
  ret void
}

; CHECK-LABEL: @jumps(
; CHECK: call i32 @omp_get_default_device()
define void @jumps(ptr %buffer) {
  call void @set(i32 1)
  call i32 @setjmp(ptr %buffer)
  call i32 @omp_get_default_device()
  ret void
}

; CHECK-LABEL: define void @unoptimized(
; CHECK: call i32 @omp_get_default_device()
define void @unoptimized() noinline optnone {
  call void @set(i32 1)
  call i32 @omp_get_default_device()
  call i32 @unseen_caller()
  ret void
}
