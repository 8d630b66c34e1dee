; flang hands the runtime each loop's body as a function.

; A combined construct is one loop over the grid, whatever the host's mode.
; DEFINE: %{flat} = %check-both --check-prefix=FLAT --implicit-check-not=alloca
; RUN: cat %s | %{flat}
; RUN: %variant(no-loop) | %{flat}
; FLAT: [LoweredFlat]
; FLAT-LABEL: define void @kernel
; FLAT: %grid.thread = add i32
; FLAT: [[INDEX:%index[0-9]*]] = phi i32 [ %grid.thread,
; FLAT: store i32 [[INDEX]], ptr %data
; FLAT: @llvm.uadd.sat.i32(i32 [[INDEX]], i32 %grid.size)

; A `do` gets the barrier that flang leaves out, unless the region ends there.
; RUN: %variant(do) | %check-both --check-prefix=DO
; RUN: %variant(two-dos) | %check-both --check-prefixes=DO,WAIT
; DO: [LoweredTeams]
; DO: store i32 %index{{[0-9]*}}, ptr %data
; WAIT: call void @gpu.barrier()
; WAIT: store i32 %index{{[0-9]*}}, ptr %data

; The team meets inside a procedure that has such a loop.
; RUN: %variant(orphan) | %nvptx - | %lower | FileCheck %s --check-prefix=ORPHAN
; ORPHAN: define internal void @orphan.direct(ptr %data, {{.*}}) [[ATTRIBUTES:#[0-9]+]]
; ORPHAN: attributes [[ATTRIBUTES]] = { convergent

; DEFINE: %{refused} = %nvptx - > %t.ll && %unchanged(slip-lower-kernels) \
; DEFINE:   && FileCheck %s --input-file=%t.remarks
; A chunk size, another team size, and a body that is not known or does not fit.
; RUN: %variant(chunk) | %{refused} -DID=UnsupportedConstruct
; RUN: %variant(team-size) | %{refused} -DID=UnsupportedConstruct
; RUN: %variant(indirect) | %{refused} -DID=UnsupportedConstruct
; RUN: %variant(wrong-body) | %{refused} -DID=UnsupportedConstruct
; RUN: %variant(external) | %{refused} -DID=ExternalCall
; In LLVM 19 the count is one less.
; RUN: %variant(old) | %{refused} -DID=UnsupportedConstruct
; A loop across teams in a place where flang has none.
; RUN: %variant(outside) | %{refused} -DID=UnfamiliarKernel
; RUN: %variant(distribute-inside) | %{refused} -DID=UnfamiliarKernel
; RUN: %variant(nested) | %{refused} -DID=UnfamiliarKernel
; RUN: %variant(looping-body) | %{refused} -DID=UnfamiliarKernel
; RUN: %variant(two-regions) | %{refused} -DID=UnfamiliarKernel
; CHECK: keeps the OpenMP runtime {{.*}}[[ID]]

@no.loop = weak_odr protected constant %environment { %configuration { i8 0, i8 1, i8 6, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

define void @kernel(ptr %launch, ptr %data) "kernel" {
  %slot = alloca ptr, addrspace(5)
  %captures = addrspacecast ptr addrspace(5) %slot to ptr
  call i32 @__kmpc_target_init(ptr @spmd, ptr null) ; unless no-loop
  ; if no-loop: call i32 @__kmpc_target_init(ptr @no.loop, ptr null)
  store ptr %data, ptr %captures
  ; if outside: %threads = call i32 @omp_get_num_threads()
  ; if outside: call void @__kmpc_distribute_for_static_loop_4u(ptr null, ptr @body, ptr %data, i32 9, i32 %threads, i32 0, i32 0, i8 0)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %captures, i64 1, i32 0) ; unless nested
  ; if two-regions: call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %captures, i64 1, i32 0)
  ; if nested: call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @outer, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  ret void
}

; if nested: define internal void @outer(ptr %gtid, ptr %tid) {
; if nested:   call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr @out, i64 1, i32 0)
; if nested:   ret void
; if nested: }

define internal void @region(ptr %gtid, ptr %tid, ptr %data) {
  %count = load i32, ptr @n, !invariant.load !{}
  %threads = call i32 @omp_get_num_threads()
  call void @__kmpc_distribute_for_static_loop_4u(ptr null, ptr @body, ptr %data, i32 %count, i32 %threads, i32 0, i32 0, i8 0) ; unless do|two-dos|old|orphan
  ; if orphan: call void @orphan(ptr %data)
  ; if do|two-dos: call void @__kmpc_for_static_loop_4u(ptr null, ptr @body, ptr %data, i32 %count, i32 %threads, i32 0, i8 0)
  ; if two-dos: %again = call i32 @omp_get_num_threads()
  ; if two-dos: call void @__kmpc_for_static_loop_4u(ptr null, ptr @body, ptr %data, i32 %count, i32 %again, i32 0, i8 0)
  ; if chunk: call void @__kmpc_for_static_loop_4u(ptr null, ptr @body, ptr %data, i32 %count, i32 %threads, i32 4, i8 0)
  ; if team-size: call void @__kmpc_for_static_loop_4u(ptr null, ptr @body, ptr %data, i32 %count, i32 7, i32 0, i8 0)
  ; if indirect: call void @__kmpc_for_static_loop_4u(ptr null, ptr %data, ptr %data, i32 %count, i32 %threads, i32 0, i8 0)
  ; if wrong-body: call void @__kmpc_for_static_loop_4u(ptr null, ptr @region, ptr %data, i32 %count, i32 %threads, i32 0, i8 0)
  ; if external: call void @__kmpc_for_static_loop_4u(ptr null, ptr @elsewhere, ptr %data, i32 %count, i32 %threads, i32 0, i8 0)
  ; if old: call void @__kmpc_for_static_loop_4u(ptr null, ptr @body, ptr %data, i32 %count, i32 %threads, i32 0)
  ; if distribute-inside: call void @__kmpc_distribute_static_loop_4u(ptr null, ptr @body, ptr %data, i32 %count, i32 0, i8 0)
  ret void
}

; if orphan: define void @orphan(ptr noalias %data) {
; if orphan:   %threads = call i32 @omp_get_num_threads()
; if orphan:   call void @__kmpc_for_static_loop_4u(ptr null, ptr @body, ptr %data, i32 9, i32 %threads, i32 0, i8 0)
; if orphan:   ret void
; if orphan: }

define internal void @body(i32 %iteration, ptr %data) {
  ; if looping-body: %threads = call i32 @omp_get_num_threads()
  ; if looping-body: call void @__kmpc_for_static_loop_4u(ptr null, ptr @body, ptr %data, i32 9, i32 %threads, i32 0, i8 0)
  store i32 %iteration, ptr %data
  ret void
}

declare void @elsewhere(i32, ptr)
declare void @__kmpc_distribute_for_static_loop_4u(ptr, ptr, ptr, i32, i32, i32, i32, i8)
declare void @__kmpc_distribute_static_loop_4u(ptr, ptr, ptr, i32, i32, i8)
declare void @__kmpc_for_static_loop_4u(ptr, ptr, ptr, i32, i32, i32, i8) ; unless old
; if old: declare void @__kmpc_for_static_loop_4u(ptr, ptr, ptr, i32, i32, i32)
