; All threads go through the sequential code, and each makes the region's call.
; RUN: %nvptx %s | %run(slip-convert-spmd) | sed -E -f %S/Inputs/neutral.sed | FileCheck %s
; RUN: %amdgpu %s | %run(slip-convert-spmd) | sed -E -f %S/Inputs/neutral.sed | FileCheck %s
; RUN: %variant(no-openmp) | %nvptx - | %run(slip-convert-spmd) | sed -E -f %S/Inputs/neutral.sed | FileCheck %s
; RUN: %variant(both-halves) | %nvptx - | %run(slip-convert-spmd) | FileCheck %s --check-prefix=DONE
; RUN: %variant(opaque-region) | %nvptx - | %run(slip-convert-spmd) | FileCheck %s --check-prefix=DONE
; RUN: %variant(barrier) | %nvptx - | %run(slip-convert-spmd) | FileCheck %s --check-prefix=DONE
; DONE: (OMP120) [ConvertedToSPMD]
; CHECK: (OMP120) [ConvertedToSPMD]
; CHECK: @generic = {{.*}} { i8 0, i8 1, i8 3,
; CHECK-NOT: slipstream_team_local
; CHECK-LABEL: define void @kernel
; No thread may see the new value, so a barrier comes between.
; CHECK: [[OLD:%.+]] = load i32, ptr %cell
; CHECK: call void @gpu.barrier()
; CHECK: br i1 %is.leader
; CHECK: store i32 -1, ptr %cell
; CHECK: store i32 [[OLD]], ptr
; CHECK: call void @__kmpc_parallel_51

; A second run finds no generic kernel.
; RUN: %nvptx %s | %opt -passes=slip-convert-spmd -S > %t.ll && %unchanged(slip-convert-spmd)

; What a region writes is in shared memory, while there is room.
; RUN: %variant(written) | %nvptx - | %run(slip-convert-spmd) | FileCheck %s --check-prefix=SHARED
; SHARED: @slipstream_team_local = internal addrspace(3) global [4 x i8]
; RUN: %variant(written) | %nvptx - | %run(slip-convert-spmd<shared-limit=0>) | FileCheck %s --check-prefix=NO-ROOM
; NO-ROOM: @slipstream_broadcast = internal addrspace(3) global ptr
; NO-ROOM: call ptr @__kmpc_alloc_shared
; RUN: %variant(on-stack) | %nvptx - | %run(slip-convert-spmd<shared-limit=0>) | FileCheck %s --check-prefix=STACK
; STACK: [CapturedLocal]
; STACK: @generic = {{.*}} { i8 1, i8 1, i8 1,

; Every thread makes an amenable call, and gets the leader's result.
; RUN: %variant(amenable) | %nvptx - | %run(slip-convert-spmd) | FileCheck %s --check-prefix=AMENABLE
; AMENABLE: {{^}}user:
; AMENABLE-NOT: br i1
; AMENABLE: call i32 @elsewhere()
; AMENABLE: br i1 %is.leader
; AMENABLE: store i32 {{.*}} @slipstream_broadcast

; Without a region, the first thread goes on alone.
; RUN: %variant(no-region) | %nvptx - | %run(slip-convert-spmd) | FileCheck %s --check-prefix=ALONE --implicit-check-not=barrier0
; RUN: %variant(no-region) | %nvptx - > %t.ll && %unchanged(slip-convert-spmd<no-sequential>)
; ALONE: { i8 0, i8 1, i8 3,
; ALONE: icmp ne i32 %thread, 0
; ALONE: ret void
; ALONE: store i32 -1, ptr %cell

; RUN: %variant(external) | %nvptx - > %t.ll && %unchanged(slip-convert-spmd) && FileCheck %s --check-prefix=CALL < %t.remarks
; RUN: %variant(no-parallelism) | %nvptx - > %t.ll && %unchanged(slip-convert-spmd) && FileCheck %s --check-prefix=CALL < %t.remarks
; RUN: %variant(indirect) | %nvptx - > %t.ll && %unchanged(slip-convert-spmd) && FileCheck %s --check-prefix=CALL < %t.remarks
; RUN: %variant(orphaned-barrier) | %nvptx - > %t.ll && %unchanged(slip-convert-spmd) && FileCheck %s --check-prefix=CALL < %t.remarks
; RUN: %variant(setter) | %nvptx - > %t.ll && %unchanged(slip-convert-spmd) && FileCheck %s --check-prefix=CALL < %t.remarks
; RUN: %variant(recursive) | %nvptx - > %t.ll && %unchanged(slip-convert-spmd) && FileCheck %s --check-prefix=CALL < %t.remarks
; CALL: stays in generic mode because its sequential code uses {{.*}} (OMP121) [UnguardableCall]
; RUN: %variant(conditional) | %nvptx - > %t.ll && %unchanged(slip-convert-spmd) && FileCheck %s --check-prefix=IF < %t.remarks
; IF: [ConditionalRegion]
; RUN: %variant(few-with-barrier) | %nvptx - > %t.ll && %unchanged(slip-convert-spmd) && FileCheck %s --check-prefix=PARTIAL < %t.remarks
; RUN: %variant(few-with-opaque) | %nvptx - > %t.ll && %unchanged(slip-convert-spmd) && FileCheck %s --check-prefix=PARTIAL < %t.remarks
; RUN: %variant(nested-barrier) | %nvptx - > %t.ll && %unchanged(slip-convert-spmd) && FileCheck %s --check-prefix=PARTIAL < %t.remarks
; PARTIAL: [PartialBarrier]
; RUN: %variant(barrier-twice) | %nvptx - > %t.ll && %unchanged(slip-convert-spmd) && FileCheck %s --check-prefix=AFTER < %t.remarks
; AFTER: [RegionAfterNesting]

; Without a barrier, it is enough that such a region admits one team of one.
; RUN: %variant(opaque-twice) | %nvptx - | %run(slip-convert-spmd) | FileCheck %s --check-prefix=GATE
; GATE: call void @__kmpc_parallel_51({{.*}} ptr @region.gate,
; GATE: define internal void @region.gate(
; GATE: [[NUMBER:%.+]] = call i32 @__kmpc_global_thread_num(
; GATE: icmp eq i32 [[NUMBER]], %thread

; No barrier waits for whole warps that have nothing left to do.
; RUN: %variant(warps-exit) | %nvptx - | %run(slip-convert-spmd) | FileCheck %s --check-prefix=DONE
; RUN: %variant(warps-stay) | %nvptx - > %t.ll && %unchanged(slip-convert-spmd) && FileCheck %s --check-prefix=PARTIAL < %t.remarks

@generic = weak_odr protected constant %environment { %configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }
declare i32 @elsewhere()
declare void @omp_set_num_threads(i32)

define void @kernel(ptr %cell, i32 %if) "kernel" {
  %captures = alloca [1 x ptr], addrspace(5)
  %array = addrspacecast ptr addrspace(5) %captures to ptr
; if on-stack: %slot = alloca i32, addrspace(5)
  %role = call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %is.user = icmp eq i32 %role, -1
  br i1 %is.user, label %user, label %exit
user:
; if amenable: %got = call i32 @elsewhere() "llvm.assume"="ompx_spmd_amenable"
; if on-stack: %local = addrspacecast ptr addrspace(5) %slot to ptr
  %local = call ptr @__kmpc_alloc_shared(i64 4) ; unless on-stack
  %old = load i32, ptr %cell
  store i32 -1, ptr %cell
  store i32 %old, ptr %local
; if amenable: store i32 %got, ptr %local
; if external: call i32 @elsewhere()
; if no-openmp: call i32 @elsewhere() "llvm.assume"="omp_no_openmp"
; if both-halves: call i32 @elsewhere() "llvm.assume"="omp_no_openmp_routines,omp_no_openmp_constructs"
; if no-parallelism: call i32 @elsewhere() "llvm.assume"="omp_no_parallelism"
; if indirect: call void %cell()
; if orphaned-barrier: call void @__kmpc_barrier(ptr null, i32 0)
; if setter: call void @omp_set_num_threads(i32 3)
; if recursive: call void @again()
  store ptr %local, ptr %array
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %array, i64 1) ; unless conditional|warps-exit|warps-stay|few-with-barrier|few-with-opaque|no-region
; if conditional: call void @__kmpc_parallel_51(ptr null, i32 0, i32 %if, i32 -1, i32 -1, ptr @region, ptr null, ptr %array, i64 1)
; if few-with-barrier|few-with-opaque: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 40, i32 -1, ptr @region, ptr null, ptr %array, i64 1)
; if warps-exit|warps-stay: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 64, i32 -1, ptr @region, ptr null, ptr %array, i64 1)
; if warps-stay: store i32 0, ptr %cell
; if opaque-twice|barrier-twice: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @inner, ptr null, ptr null, i64 0)
  call void @__kmpc_free_shared(ptr %local, i64 4) ; unless on-stack
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

define internal void @region(ptr %gtid, ptr %tid, ptr %local) {
  %value = load i32, ptr %local
  store volatile i32 %value, ptr @out
; if written|on-stack: store i32 0, ptr %local
; if barrier|barrier-twice|warps-exit|warps-stay|few-with-barrier|nested-barrier: call void @__kmpc_barrier(ptr null, i32 0)
; if opaque-region|opaque-twice|barrier-twice|few-with-opaque: call i32 @elsewhere()
; if nested-barrier: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @inner, ptr null, ptr null, i64 0)
  ret void
}

define internal void @inner(ptr %gtid, ptr %tid) { ret void }

define internal void @again() {
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @inner, ptr null, ptr null, i64 0)
  call void @again()
  ret void
}
