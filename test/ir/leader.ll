; All threads go through a team's sequential code, and the first has its effects.
; The region reads what that code may write, and so waits for it.

; CHECK: with a block for each team [LoweredTeams]
; The host adds no warp for a main thread in mode 3.
; CHECK: @generic = {{.*}} { i8 1, i8 1, i8 3, i32 1, i32 128,
; BROADCAST: [[SLOT:@slipstream_broadcast]] = internal addrspace(3) global i64
; CHECK-LABEL: define void @kernel
; CHECK: [[THREAD:%.+]] = call i32 @gpu.thread()

; RUN: %variant(store) | %check-both --check-prefixes=CHECK,GUARD -DEFFECT='store i64 1, ptr %data'
; RUN: %variant(fill) | %check-both --check-prefixes=CHECK,GUARD -DEFFECT='call void @llvm.memset'
; RUN: %variant(atomic) | %check-both --check-prefixes=CHECK,GUARD -DEFFECT='atomicrmw add ptr %data'
; RUN: %variant(noinline) | %check-both --check-prefixes=CHECK,GUARD -DEFFECT='call i64 @opaque('
; RUN: %variant(library) | %check-both --check-prefixes=CHECK,GUARD -DEFFECT='call i32 @vprintf('
; A small helper is inlined, unless its local would then take shared memory.
; RUN: %variant(small) | %check-both --check-prefixes=CHECK,GUARD -DEFFECT='store i64 3, ptr %data'
; RUN: %variant(large-local) | %nvptx - | %lower | FileCheck %s --check-prefix=ROOMY --implicit-check-not='addrspace(3)'
; ROOMY-LABEL: define void @kernel
; ROOMY: call void @roomy.direct(
; ROOMY-LABEL: define internal void @roomy.direct(
; ROOMY: alloca [129 x i8]
; A result that only the leader uses is not handed to the others.
; RUN: %variant(own-result) | %check-both --check-prefixes=CHECK,GUARD -DEFFECT='store i64 %own, ptr %data' --implicit-check-not=slipstream_broadcast
; GUARD: [[LEADS:%.+]] = icmp eq i32 [[THREAD]], 0
; GUARD-NEXT: br i1 [[LEADS]], label %[[THEN:.+]], label %[[JOIN:.+]]
; GUARD: {{^}}[[THEN]]:
; GUARD-NOT: br {{i1|label}}
; GUARD: [[EFFECT]]
; GUARD-NEXT: br label %[[JOIN]]
; GUARD: call void @gpu.barrier()
; GUARD: call void @use(i64 7)

; One that all threads need goes through shared memory.
; RUN: %variant(ticket) | %check-both --check-prefixes=CHECK,BROADCAST -DEFFECT='atomicrmw add ptr %data'
; RUN: %variant(volatile) | %check-both --check-prefixes=CHECK,BROADCAST -DEFFECT='load volatile i64, ptr %data'
; RUN: %variant(result) | %check-both --check-prefixes=CHECK,BROADCAST -DEFFECT='call i64 @opaque(ptr %data'
; Only the leader's copy of a stack slot is valid once it has been passed on.
; RUN: %variant(stack) | %check-both --check-prefixes=CHECK,BROADCAST -DEFFECT='load i64, ptr %own.slot'
; BROADCAST: [[LEADS:%.+]] = icmp eq i32 [[THREAD]], 0
; BROADCAST-NEXT: br i1 [[LEADS]], label %[[THEN:.+]], label %[[JOIN:.+]]
; BROADCAST: {{^}}[[THEN]]:
; BROADCAST-NOT: br {{i1|label}}
; BROADCAST: %value = [[EFFECT]]
; BROADCAST-NEXT: store i64 %value, ptr addrspace(3) [[SLOT]]
; BROADCAST-NEXT: br label %[[JOIN]]
; BROADCAST: call void @gpu.barrier()
; BROADCAST: [[VALUE:%.+]] = load i64, ptr addrspace(3) [[SLOT]]
; BROADCAST: call void @use(i64 [[VALUE]])

; Lowering changes the environment, and so leaves one that another kernel uses.
; RUN: %variant(two-kernels) | %nvptx - > %t.ll
; RUN: %unchanged(slip-lower-kernels) && FileCheck %s --check-prefix=TWO < %t.remarks
; TWO-COUNT-2: [UnfamiliarKernel]

; Every thread loads and computes for itself.
; DEFINE: %{unguarded} = %check-both --check-prefix=ALL --implicit-check-not='br i1' --implicit-check-not='addrspace(3)'
; RUN: %variant(load) | %{unguarded}
; RUN: %variant(math) | %{unguarded}
; It also keeps its own copy of a stack slot whose address goes nowhere.
; RUN: %variant(table) | %{unguarded}
; ALL: [LoweredTeams]
; ALL-LABEL: define void @kernel
; ALL: %value =
; ALL: call void @use(i64 %value)

@generic = weak_odr protected constant %environment { %configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

define void @kernel(ptr %data, i64 %size, double %x) "kernel" {
  %slot = alloca ptr, addrspace(5)
  %captures = addrspacecast ptr addrspace(5) %slot to ptr
  ; if table: %table = alloca [8 x i64], addrspace(5)
  ; if stack: %private = alloca i64, addrspace(5)
  ; if stack: %own.slot = addrspacecast ptr addrspace(5) %private to ptr
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  ; if store: store i64 1, ptr %data
  ; if fill: call void @llvm.memset.p0.i64(ptr %data, i8 0, i64 %size, i1 false)
  ; if atomic: atomicrmw add ptr %data, i64 1 monotonic
  ; if noinline: call i64 @opaque(ptr %data)
  ; if library: call i32 @vprintf(ptr %data, ptr null)
  ; if small: call void @small(ptr %data)
  ; if large-local: call void @roomy(ptr %data)
  ; if own-result: %own = atomicrmw add ptr @n, i64 1 monotonic
  ; if own-result: store i64 %own, ptr %data
  ; if ticket: %value = atomicrmw add ptr %data, i64 1 monotonic
  ; if volatile: %value = load volatile i64, ptr %data
  ; if result: %value = call i64 @opaque(ptr %data)
  ; if stack: call i64 @opaque(ptr %own.slot)
  ; if stack: %value = load i64, ptr %own.slot
  ; if load: %value = load i64, ptr %data
  ; if table: %entry = getelementptr i64, ptr addrspace(5) %table, i64 %size
  ; if table: store i64 1, ptr addrspace(5) %entry
  ; if table: %value = load i64, ptr addrspace(5) %table
  ; if math: %value = call i64 @__nv_llrint(double %x)
  %value = add i64 3, 4 ; unless ticket|volatile|result|stack|load|math|table
  %capture = inttoptr i64 %value to ptr
  store ptr %capture, ptr %captures
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %captures, i64 1)
  call void @__kmpc_target_deinit()
  ret void
}

; if two-kernels: define void @other() "kernel" {
; if two-kernels:   call i32 @__kmpc_target_init(ptr @generic, ptr null)
; if two-kernels:   ret void
; if two-kernels: }

define internal void @region(ptr %gtid, ptr %tid, i64 %capture) {
  call void @use(i64 %capture)
  ret void
}

define void @use(i64 %value) noinline memory(read) {
  load volatile i64, ptr @out
  ret void
}

define i64 @opaque(ptr %data) noinline {
  store i64 2, ptr %data
  ret i64 0
}

define void @small(ptr %data) {
  store i64 3, ptr %data
  ret void
}

; if large-local: define void @roomy(ptr %data) {
; if large-local:   %local = call ptr @__kmpc_alloc_shared(i64 129)
; if large-local:   call i64 @opaque(ptr %local)
; if large-local:   ret void
; if large-local: }

declare i32 @vprintf(ptr, ptr)
declare i64 @__nv_llrint(double)
