; flang leaves a team's locals on the stack, and gives a `distribute` around a
; region the mode of a converted kernel.

; What regions only read is in registers, however it is handed on.
; RUN: cat %s | %check-both --check-prefix=READ --implicit-check-not=alloca --implicit-check-not='addrspace(3)' --implicit-check-not='@gpu.barrier' -DID=LoweredTeams
; READ: [LoweredTeams]
; READ: call void @use(i32 %index

; What they write is in shared memory, wherever its alloca stands.
; DEFINE: %{shared} = %nvptx - | %lower | FileCheck %s --check-prefix=SHARED --implicit-check-not=alloca %no-runtime
; RUN: %variant(written) | %{shared}
; RUN: %variant(late) | %{shared}
; SHARED: [LoweredTeams]
; SHARED: @slipstream_team_local{{.*}} = internal addrspace(3) global [4 x i8]
; SHARED: atomicrmw add ptr {{.*}}@slipstream_team_local

; DEFINE: %{refused} = %nvptx - > %t.ll && %unchanged(slip-lower-kernels) \
; DEFINE:   && FileCheck %s --input-file=%t.remarks
; RUN: %variant(variable) | %{refused} -DID=VariableSizeLocal
; RUN: %variant(large) | %{refused} -DID=LargeTeamLocals
; A pointer into AMDGPU's stack cannot stand for one into shared memory.
; RUN: %variant(narrow-pointer) | %{refused} -DID=UnfamiliarKernel
; Without such a `distribute`, a pass has converted the kernel.
; RUN: %variant(converted) | %{refused} -DID=UnfamiliarKernel
; CHECK: keeps the OpenMP runtime {{.*}}[[ID]]

@converted = weak_odr protected constant %environment { %configuration { i8 1, i8 1, i8 3, i32 1, i32 128, i32 2, i32 2, i32 0, i32 0 }, ptr null, ptr null }

define void @kernel(ptr %launch, i32 %count) "kernel" {
  call i32 @__kmpc_target_init(ptr @converted, ptr null)
  call void @__kmpc_distribute_static_loop_4u(ptr null, ptr @row, ptr null, i32 %count, i32 0, i8 0) ; unless converted
  ; if converted: call void @row(i32 0, ptr null)
  call void @__kmpc_target_deinit()
  ret void
}

define internal void @row(i32 %index, ptr %unused) {
  %slots.private = alloca ptr, addrspace(5)
  %context.private = alloca ptr, addrspace(5)
  ; if variable: alloca i32, i32 %index, addrspace(5)
  ; if large: alloca [50000 x i8], addrspace(5)
  ; if late: br label %later
  ; if late: later:
  %local.private = alloca i32, addrspace(5)
  %slots = addrspacecast ptr addrspace(5) %slots.private to ptr
  %context = addrspacecast ptr addrspace(5) %context.private to ptr
  %local = addrspacecast ptr addrspace(5) %local.private to ptr
  ; if narrow-pointer: store ptr addrspace(5) %local.private, ptr @out
  store i32 %index, ptr addrspace(5) %local.private
  store ptr %local, ptr addrspace(5) %context.private
  store ptr %context, ptr %slots
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %slots, i64 1, i32 0)
  ret void
}

define internal void @region(ptr %gtid, ptr %tid, ptr %context) {
  %local = load ptr, ptr %context
  %value = load i32, ptr %local
  ; if written|late: atomicrmw add ptr %local, i32 1 monotonic
  call void @use(i32 %value)
  ret void
}

define internal void @use(i32 %value) noinline memory(none) {
  ret void
}

declare void @__kmpc_distribute_static_loop_4u(ptr, ptr, ptr, i32, i32, i8)
