; A helper that asks the runtime gets a copy, which is told the team. Other
; callers keep the original.
; RUN: %nvptx %s | %lower | FileCheck %s --implicit-check-not='{{^}}define'

; CHECK: define void @first()
; CHECK-DAG: [[THREAD:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.tid.x()
; CHECK-DAG: [[SIZE:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
; CHECK: call fastcc noundef i32 @helper.direct(i32 signext 5, i32 1, i32 [[THREAD]], i32 [[SIZE]])
; CHECK: call void @plain()
define void @first() "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  ret void
}

define internal void @region(ptr %gtid, ptr %tid) {
  call fastcc noundef i32 @helper(i32 signext 5)
  call void @plain()
  ret void
}

; A second kernel shares the copy, here from outside a region and by an alias.
; CHECK: define void @second()
; CHECK: call fastcc i32 @helper.direct(i32 signext 6, i32 0, i32 0, i32 1)
@alias = alias i32 (i32), ptr @helper
define void @second() "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call fastcc i32 @alias(i32 signext 6)
  ret void
}

; CHECK: define void @refused(ptr %callee)
; CHECK: call i32 @__kmpc_target_init
; CHECK: call fastcc i32 @helper(i32 signext 7)
define void @refused(ptr %callee) "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call fastcc i32 @helper(i32 signext 7)
  call void %callee()
  ret void
}

; CHECK: define void @plain()
define void @plain() {
  store i32 0, ptr @out
  ret void
}

; CHECK: define fastcc i32 @helper(i32 signext %depth)
; CHECK: call fastcc i32 @helper(
; CHECK: call i32 @omp_get_thread_num()

; CHECK: define internal fastcc i32 @helper.direct(i32 signext %depth, i32 [[LEVEL:%.+]], i32 [[THREAD:%.+]], i32 [[SIZE:%.+]]) #
; CHECK: call fastcc i32 @helper.direct(i32 signext %less, i32 [[LEVEL]], i32 [[THREAD]], i32 [[SIZE]])
; CHECK: [[OUTERMOST:%.+]] = icmp eq i32 [[LEVEL]], 1
; CHECK: select i1 [[OUTERMOST]], i32 [[THREAD]], i32 0
; CHECK-NOT: @omp_
define fastcc i32 @helper(i32 signext %depth) {
  %is.deep = icmp sgt i32 %depth, 0
  br i1 %is.deep, label %recurse, label %answer
recurse:
  %less = sub i32 %depth, 1
  %deeper = call fastcc i32 @helper(i32 signext %less)
  ret i32 %deeper
answer:
  %thread = call i32 @omp_get_thread_num()
  store i32 %thread, ptr @out
  ret i32 %thread
}
