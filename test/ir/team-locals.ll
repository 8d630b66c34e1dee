; A local that a team's regions only read is a register of each thread.
; DEFINE: %{register} = %check-both --check-prefix=REGISTER --implicit-check-not=alloca --implicit-check-not='addrspace(3)' --implicit-check-not='br i1'
; RUN: cat %s | %{register}
; RUN: %variant(largest) | %{register}
; So is one that is filled first, or whose address only such a local holds.
; RUN: %variant(filled) | %{register}
; RUN: %variant(indirect) | %{register}
; Or one that all threads write at once.
; RUN: %variant(written-by-all) | %{register}
; REGISTER: [LoweredTeams]
; REGISTER-LABEL: define void @kernel
; REGISTER: store i32 %x, ptr @out

; Any other is in shared memory, where the leader initializes it.
; DEFINE: %{shared} = %check-both --check-prefix=SHARED --implicit-check-not=alloca
; RUN: %variant(written) | %{shared} -DSIZE=4
; RUN: %variant(atomic) | %{shared} -DSIZE=4
; RUN: %variant(volatile) | %{shared} -DSIZE=4
; RUN: %variant(indexed) | %{shared} -DSIZE=4
; RUN: %variant(large) | %{shared} -DSIZE=129
; RUN: %variant(full) | %{shared} -DSIZE=40960
; SHARED: [LoweredTeams]
; SHARED: [[LOCAL:@slipstream_team_local]] = internal addrspace(3) global {{\[}}[[SIZE]] x i8] {{.*}}, align 32
; SHARED-LABEL: define void @kernel
; SHARED: br i1 %is.leader
; SHARED: store i32 %x, {{.*}}[[LOCAL]]
; SHARED: call void @gpu.barrier()
; SHARED: [[VALUE:%.+]] = load i32, {{.*}}[[LOCAL]]
; SHARED: store i32 [[VALUE]], ptr @out

; An address that is passed on is not a constant, which stock openmp-opt would
; take as a reason to delete calls.
; DEFINE: %{passed} = %check-both --check-prefix=PASSED --implicit-check-not=alloca
; RUN: %variant(stored) | %{passed}
; RUN: %variant(passed) | %{passed}
; PASSED: [[ADDRESS:%.+]] = getelementptr i8, {{.*}}@slipstream_team_local{{.*}}, i32 %
; PASSED: store i32 %x, ptr [[ADDRESS]]
; PASSED: call void @gpu.barrier()
; PASSED: load i32, ptr [[ADDRESS]]

; The limit is on their sum.
; DEFINE: %{refused} = %unchanged(slip-lower-kernels) && FileCheck %s --check-prefix=LARGE < %t.remarks
; RUN: %variant(overfull) | %nvptx - > %t.ll && %{refused}
; RUN: %variant(overfull) | %amdgpu - > %t.ll && %{refused}
; LARGE: because its teams' locals do not fit in shared memory; keep them under 40 KiB, {{.*}} [LargeTeamLocals]

@generic = weak_odr protected constant %environment { %configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

define void @kernel(i32 %x) "kernel" {
  %slot = alloca ptr, addrspace(5)
  %captures = addrspacecast ptr addrspace(5) %slot to ptr
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %local = call align 32 ptr @__kmpc_alloc_shared(i64 4) ; unless largest|large|full|overfull
  ; if largest: %local = call align 32 ptr @__kmpc_alloc_shared(i64 128)
  ; if large: %local = call align 32 ptr @__kmpc_alloc_shared(i64 129)
  ; if full|overfull: %local = call align 32 ptr @__kmpc_alloc_shared(i64 40960)
  ; if overfull: %byte = call ptr @__kmpc_alloc_shared(i64 1)
  ; if overfull: store i8 0, ptr %byte
  ; if filled: call void @llvm.memset.p0.i64(ptr %local, i8 0, i64 4, i1 false)
  store i32 %x, ptr %local
  store ptr %local, ptr %captures ; unless indirect
  ; if indirect: %pointer = call ptr @__kmpc_alloc_shared(i64 8)
  ; if indirect: store ptr %local, ptr %pointer
  ; if indirect: store ptr %pointer, ptr %captures
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %captures, i64 1)
  call void @__kmpc_target_deinit()
  ret void
}

define internal void @region(ptr %gtid, ptr %tid, ptr %local) {
  %value = load i32, ptr %local ; unless indirect
  ; if indirect: %target = load ptr, ptr %local
  ; if indirect: %value = load i32, ptr %target
  store i32 %value, ptr @out
  ; if written-by-all: store i32 1, ptr %local
  ; if written: %chosen = load i1, ptr @n
  ; if written: br i1 %chosen, label %writes, label %done
; if written: writes:
  ; if written: store i32 1, ptr %local
  ; if written: br label %done
; if written: done:
  ; if atomic: atomicrmw add ptr %local, i32 1 monotonic
  ; if volatile: load volatile i32, ptr %local
  ; if stored: store ptr %local, ptr @n
  ; if indexed: %byte = getelementptr i8, ptr %local, i32 %value
  ; if indexed: %part = load i8, ptr %byte
  ; if indexed: store i8 %part, ptr @n
  ; if passed: call void @opaque(ptr %local)
  ret void
}

define void @opaque(ptr %p) noinline { ret void }
