; Queries become reads of the hardware's registers, or constants.
; RUN: %nvptx %s | %lower | FileCheck %s --check-prefixes=CHECK,NVPTX %no-runtime
; RUN: %amdgpu %s | %lower | FileCheck %s --check-prefixes=CHECK,AMDGPU %no-runtime

declare i32 @__kmpc_global_thread_num(ptr)
declare i32 @__kmpc_master(ptr, i32)
declare i32 @__kmpc_single(ptr, i32)
declare i32 @__kmpc_masked(ptr, i32, i32)
declare void @__kmpc_end_masked(ptr, i32)
declare i32 @omp_get_team_num()
declare i32 @omp_get_num_teams()
declare i32 @omp_get_max_threads()
declare i32 @omp_get_thread_limit()
declare i32 @omp_get_active_level()
declare i32 @omp_in_parallel()
declare i32 @omp_get_ancestor_thread_num(i32)
declare i32 @omp_get_team_size(i32)
declare double @omp_get_wtime()

; A library routine, so that the kernels may pass it what they found.
declare i32 @printf(ptr, ...)

; CHECK: remark: {{.*}} kernel 'outside' runs without the OpenMP runtime [Lowered]
; CHECK-LABEL: define void @outside
; NVPTX-DAG: [[TEAM:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
; NVPTX-DAG: [[TEAMS:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
; AMDGPU-DAG: [[TEAM:%.+]] = call {{.*}}i32 @llvm.amdgcn.workgroup.id.x()
; AMDGPU-DAG: [[TEAMS:%.+]] = udiv exact i32
; CHECK: @printf(ptr null, i32 0, i32 1, i32 0, i32 0, i32 [[TEAM]], i32 [[TEAMS]])
; A routine that needs no state stays.
; CHECK: call double @omp_get_wtime()
define void @outside() "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %thread = call i32 @omp_get_thread_num()
  %threads = call i32 @omp_get_num_threads()
  %level = call i32 @omp_get_level()
  %active = call i32 @omp_in_parallel()
  %team = call i32 @omp_get_team_num()
  %teams = call i32 @omp_get_num_teams()
  call i32 (ptr, ...) @printf(ptr null, i32 %thread, i32 %threads, i32 %level, i32 %active, i32 %team, i32 %teams)
  call double @omp_get_wtime()
  ret void
}

; CHECK-LABEL: define void @inside
; NVPTX-DAG: [[THREAD:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.tid.x()
; NVPTX-DAG: [[SIZE:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
; AMDGPU-DAG: [[THREAD:%.+]] = call {{.*}}i32 @llvm.amdgcn.workitem.id.x()
; AMDGPU-DAG: [[SIZE:%.+]] = zext i16
define void @inside() "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  ret void
}

define internal void @region(ptr %gtid, ptr %tid) {
; CHECK: @printf(ptr null, i32 [[THREAD]], i32 [[THREAD]], i32 [[THREAD]], i32 [[SIZE]], i32 [[SIZE]], i32 [[SIZE]], i32 1)
  %passed = load i32, ptr %gtid
  %global = call i32 @__kmpc_global_thread_num(ptr null)
  %thread = call i32 @omp_get_thread_num()
  %threads = call i32 @omp_get_num_threads()
  %most = call i32 @omp_get_max_threads()
  %limit = call i32 @omp_get_thread_limit()
  %level = call i32 @omp_get_level()
  call i32 (ptr, ...) @printf(ptr null, i32 %passed, i32 %global, i32 %thread, i32 %threads, i32 %most, i32 %limit, i32 %level)

; A team of one thread is not active.
; CHECK: [[SEVERAL:%.+]] = icmp ugt i32 [[SIZE]], 1
; CHECK: [[ACTIVE:%.+]] = zext i1 [[SEVERAL]] to i32
; CHECK: @printf(ptr null, i32 [[ACTIVE]], i32 [[ACTIVE]])
  %active = call i32 @omp_get_active_level()
  %parallel = call i32 @omp_in_parallel()
  call i32 (ptr, ...) @printf(ptr null, i32 %active, i32 %parallel)

; Levels that do not exist answer -1.
; CHECK: @printf(ptr null, i32 0, i32 [[THREAD]], i32 -1, i32 1, i32 [[SIZE]], i32 -1)
  %ancestor0 = call i32 @omp_get_ancestor_thread_num(i32 0)
  %ancestor1 = call i32 @omp_get_ancestor_thread_num(i32 1)
  %ancestor2 = call i32 @omp_get_ancestor_thread_num(i32 2)
  %size0 = call i32 @omp_get_team_size(i32 0)
  %size1 = call i32 @omp_get_team_size(i32 1)
  %negative = call i32 @omp_get_team_size(i32 -1)
  call i32 (ptr, ...) @printf(ptr null, i32 %ancestor0, i32 %ancestor1, i32 %ancestor2, i32 %size0, i32 %size1, i32 %negative)

; CHECK-DAG: [[IS0:%.+]] = icmp eq i32 [[THREAD]], 0
; CHECK-DAG: [[FIRST:%.+]] = zext i1 [[IS0]] to i32
; CHECK-DAG: [[IS3:%.+]] = icmp eq i32 [[THREAD]], 3
; CHECK-DAG: [[MASKED:%.+]] = zext i1 [[IS3]] to i32
; CHECK: @printf(ptr null, i32 [[FIRST]], i32 [[FIRST]], i32 [[MASKED]])
  %master = call i32 @__kmpc_master(ptr null, i32 0)
  %single = call i32 @__kmpc_single(ptr null, i32 0)
  %masked = call i32 @__kmpc_masked(ptr null, i32 0, i32 3)
  call void @__kmpc_end_masked(ptr null, i32 0)
  call i32 (ptr, ...) @printf(ptr null, i32 %master, i32 %single, i32 %masked)
  ret void
}
