; `num_threads` and `if` shrink the team, and the other threads skip the region.
; RUN: %nvptx %s | %lower | FileCheck %s %no-runtime --implicit-check-not=nvvm.bar

; CHECK-LABEL: define void @num_threads
; CHECK-DAG: [[THREAD:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.tid.x()
; CHECK-DAG: [[BLOCK:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
; CHECK: [[SIZE:%.+]] = select i1 %{{.+}}, i32 %wanted, i32 [[BLOCK]]
; CHECK: [[IN:%.+]] = icmp ult i32 [[THREAD]], [[SIZE]]
; CHECK: br i1 [[IN]]
; CHECK: store i32 [[SIZE]], ptr @out
define void @num_threads(i32 %wanted) "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 %wanted, i32 -1, ptr @first, ptr null, ptr null, i64 0)
  ret void
}

; CHECK-LABEL: define void @if
; CHECK-DAG: [[THREAD:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.tid.x()
; CHECK-DAG: [[BLOCK:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
; CHECK-DAG: [[HOLDS:%.+]] = icmp ne i32 %condition, 0
; CHECK: [[SIZE:%.+]] = select i1 [[HOLDS]], i32 [[BLOCK]], i32 1
; CHECK: [[IN:%.+]] = icmp ult i32 [[THREAD]], [[SIZE]]
; CHECK: br i1 [[IN]]
; CHECK: store i32 [[SIZE]], ptr @out
define void @if(i32 %condition) "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 %condition, i32 -1, i32 -1, ptr @second, ptr null, ptr null, i64 0, i32 0)
  ret void
}

define internal void @first(ptr %gtid, ptr %tid) {
  %size = call i32 @omp_get_num_threads()
  store i32 %size, ptr @out
  ret void
}

define internal void @second(ptr %gtid, ptr %tid) {
  %size = call i32 @omp_get_num_threads()
  store i32 %size, ptr @out
  ret void
}
