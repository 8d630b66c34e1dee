; On AMDGPU, slots live in address space 5, the environment is behind a cast,
; and the sizes come from the dispatch packet.
; RUN: %amdgpu %s | %lower | FileCheck %s %no-runtime --implicit-check-not=nvvm

; CHECK: [LoweredFlat]
; CHECK: define amdgpu_kernel void @kernel
; CHECK: alloca [64 x i8], align 16, addrspace(5)
; CHECK-DAG: [[THREAD:%.+]] = call {{.*}}i32 @llvm.amdgcn.workitem.id.x()
; CHECK-DAG: [[PACKET:%.+]] = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
; CHECK-DAG: [[FIELD:%.+]] = getelementptr inbounds {{.*}}i8, ptr addrspace(4) [[PACKET]], i64 4
; CHECK-DAG: [[SHORT:%.+]] = load i16, ptr addrspace(4) [[FIELD]], {{.*}}!invariant.load
; CHECK-DAG: [[SIZE:%.+]] = zext i16 [[SHORT]] to i32
; CHECK: [[I:%.+]] = phi i64
; CHECK: store i64 [[I]], ptr
; CHECK: add {{.*}}i64 [[I]],

@environment = weak_odr protected addrspace(1) constant %environment { %configuration { i8 0, i8 1, i8 2, i32 1, i32 256, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

declare void @__kmpc_for_static_init_8u(ptr, i32, i32, ptr, ptr, ptr, ptr, i64, i64)

define amdgpu_kernel void @kernel(ptr %launch, ptr %a) "kernel" {
  %slot = alloca ptr, addrspace(5)
  %captures = addrspacecast ptr addrspace(5) %slot to ptr
  call i32 @__kmpc_target_init(ptr addrspacecast (ptr addrspace(1) @environment to ptr), ptr %launch)
  store ptr %a, ptr %captures
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %captures, i64 1, i32 0)
  call void @__kmpc_target_deinit()
  ret void
}

define internal void @region(ptr %gtid, ptr %tid, ptr %a) {
entry:
  %slots = alloca [4 x i64], addrspace(5)
  %is.last = addrspacecast ptr addrspace(5) %slots to ptr
  %lb = getelementptr i64, ptr %is.last, i64 1
  %ub = getelementptr i64, ptr %is.last, i64 2
  %st = getelementptr i64, ptr %is.last, i64 3
  %local = call ptr @__kmpc_alloc_shared(i64 64)
  store ptr %local, ptr @out
  %last = load i64, ptr %a
  store i64 0, ptr %lb
  store i64 %last, ptr %ub
  call void @__kmpc_for_static_init_8u(ptr null, i32 0, i32 33, ptr %is.last, ptr %lb, ptr %ub, ptr %st, i64 1, i64 1)
  %first = load i64, ptr %lb
  %stride = load i64, ptr %st
  br label %head
head:
  %i = phi i64 [ %first, %entry ], [ %next, %body ]
  %more = icmp ule i64 %i, %last
  br i1 %more, label %body, label %exit
body:
  %element = getelementptr i64, ptr %a, i64 %i
  store i64 %i, ptr %element
  %next = add i64 %i, %stride
  br label %head
exit:
  ret void
}
