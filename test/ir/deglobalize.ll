; A local whose address stays with its thread goes to the stack.
; RUN: %variant(plain) | %nvptx - | %run(slip-deglobalize) | FileCheck %s --check-prefix=STACK
; RUN: %variant(callee) | %nvptx - | %run(slip-deglobalize) | FileCheck %s --check-prefix=STACK
; RUN: %variant(closure) | %nvptx - | %run(slip-deglobalize) | FileCheck %s --check-prefix=STACK
; RUN: %variant(returned-here) | %nvptx - | %run(slip-deglobalize) | FileCheck %s --check-prefix=STACK
; RUN: %variant(noescape) | %nvptx - | %run(slip-deglobalize) | FileCheck %s --check-prefix=STACK
; RUN: %variant(in-loop) | %nvptx - | %run(slip-deglobalize) | FileCheck %s --check-prefix=STACK
; RUN: %variant(quiet-kernel) | %nvptx - | %run(slip-deglobalize) | FileCheck %s --check-prefix=STACK
; RUN: %amdgpu %s | %run(slip-deglobalize) | FileCheck %s --check-prefix=STACK
; STACK: (OMP110) [MovedToStack]
; STACK-LABEL: define internal ptr @holder
; STACK: alloca [40 x i8], align 16
; STACK-NOT: {{tail call|call ptr @__kmpc_alloc_shared|call void @__kmpc_free}}
; STACK: ret ptr
; RUN: %nvptx %s > %t.ll && %unchanged(print<slip-heap-to-stack>) && FileCheck %s --check-prefix=PRINT-STACK < %t.remarks
; PRINT-STACK: holder %local: stack

; Otherwise, if a team has only one, to shared memory.
; RUN: %variant(published) | %nvptx - | %run(slip-deglobalize) | FileCheck %s --check-prefix=SHARED
; RUN: %variant(leaky-callee) | %nvptx - | %run(slip-deglobalize) | FileCheck %s --check-prefix=SHARED
; RUN: %variant(leaky-closure) | %nvptx - | %run(slip-deglobalize) | FileCheck %s --check-prefix=SHARED
; RUN: %variant(as-number) | %nvptx - | %run(slip-deglobalize) | FileCheck %s --check-prefix=SHARED
; RUN: %variant(external) | %nvptx - | %run(slip-deglobalize) | FileCheck %s --check-prefix=SHARED
; RUN: %variant(may-fork) | %nvptx - | %run(slip-deglobalize) | FileCheck %s --check-prefix=SHARED
; RUN: %variant(region) | %nvptx - | %run(slip-deglobalize) | FileCheck %s --check-prefix=SHARED
; RUN: %variant(returned) | %nvptx - | %run(slip-deglobalize) | FileCheck %s --check-prefix=SHARED
; RUN: %variant(plain) | %nvptx - | %run(slip-deglobalize<stack-limit=39>) | FileCheck %s --check-prefix=SHARED
; SHARED: 40 bytes of shared memory (OMP111) [MovedToShared]
; SHARED: @slipstream_team_local = internal addrspace(3) global [40 x i8] undef, align 16
; SHARED-NOT: call ptr @__kmpc_alloc_shared
; RUN: %variant(published) | %nvptx - > %t.ll && %unchanged(print<slip-heap-to-stack>,print<slip-heap-to-shared>) && FileCheck %s --check-prefix=PRINT-SHARED < %t.remarks
; PRINT-SHARED: holder %local: escapes by store ptr %local, ptr @out
; PRINT-SHARED: holder %local: 40 bytes

; RUN: %variant(recursive) | %nvptx - > %t.ll && %unchanged(slip-deglobalize) && FileCheck %s --check-prefix=SEEN < %t.remarks
; RUN: %variant(in-region) | %nvptx - > %t.ll && %unchanged(slip-deglobalize) && FileCheck %s --check-prefix=SEEN < %t.remarks
; RUN: %variant(all-threads) | %nvptx - > %t.ll && %unchanged(slip-deglobalize) && FileCheck %s --check-prefix=SEEN < %t.remarks
; RUN: %variant(any-caller) | %nvptx - > %t.ll && %unchanged(slip-deglobalize) && FileCheck %s --check-prefix=SEEN < %t.remarks
; RUN: %variant(crowded) | %nvptx - > %t.ll && %unchanged(slip-deglobalize) && FileCheck %s --check-prefix=SEEN < %t.remarks
; RUN: %variant(published) | %nvptx - > %t.ll && %unchanged(slip-deglobalize<shared-limit=39>) && FileCheck %s --check-prefix=SEEN < %t.remarks
; SEEN: another thread may use it (OMP112) [StaysGlobalized]
; RUN: %variant(external) | %nvptx - > %t.ll && %unchanged(slip-deglobalize<shared-limit=0>) && FileCheck %s --check-prefix=CAPTURED < %t.remarks
; CAPTURED: noescape{{.*}} (OMP113) [CapturedByCall]
; RUN: %variant(variable) | %nvptx - > %t.ll && %unchanged(slip-deglobalize) && FileCheck %s --check-prefix=UNFIXED < %t.remarks
; RUN: %variant(never-freed) | %nvptx - > %t.ll && %unchanged(slip-deglobalize) && FileCheck %s --check-prefix=UNFIXED < %t.remarks
; RUN: %variant(piled-up) | %nvptx - > %t.ll && %unchanged(slip-deglobalize) && FileCheck %s --check-prefix=UNFIXED < %t.remarks
; UNFIXED: no fixed size or lifetime
; RUN: %variant(published) | %nvptx - > %t.ll && %unchanged(slip-deglobalize<no-shared>)

; A second free keeps stock LLVM from giving all levels of a recursion one place.
; RUN: %variant(recursive) | %nvptx - | %run(slip-pin-regions,slip-pin-regions) | grep 'call void @__kmpc_free_shared' | count 2
; Another file may close the circle. A link with the plugin decides the test.
; RUN: %variant(called-back) | %amdgpu - | %run(slip-pin-regions) | grep 'call void @__kmpc_free_shared' | count 2
; RUN: %variant(called-back) | %nvptx - | %run(slip-pin-regions,slip-unpin-regions) | not grep slipstream_pin
; RUN: %variant(published) | %nvptx - > %t.ll && %unchanged(slip-pin-regions)

; The variable is hidden from stock LLVM, until that is known not to follow.
; RUN: %variant(published) | %nvptx - | %run(slip-deglobalize) | grep llvm.compiler.used
; RUN: %variant(published) | %nvptx - | %run(slip-deglobalize,slip-unpin-regions) | not grep llvm.compiler.used

; An analysis that gives up assumes the worst.
; RUN: %variant(callee) | %nvptx - | %run(slipstream<no-lower-kernels;max-iterations=1>) | not grep MovedToStack

@generic = weak_odr protected constant %environment { %configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }
@taken = internal addrspace(3) global [45040 x i8] undef
declare void @elsewhere(ptr)

define void @kernel() "kernel" {
  %role = call i32 @__kmpc_target_init(ptr @generic, ptr null) ; unless all-threads
; if all-threads: %role = call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  %is.user = icmp eq i32 %role, -1
  br i1 %is.user, label %user, label %exit
user:
  call ptr @holder(i64 40, i1 false) ; unless in-region
; if in-region: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @outer, ptr null, ptr null, i64 0)
; if any-caller|called-back: store ptr @holder, ptr @out
; if crowded: store i8 0, ptr addrspace(3) @taken
  store ptr null, ptr @out
  fence seq_cst ; unless quiet-kernel
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

define internal void @outer(ptr %gtid, ptr %tid) {
; if in-region: call ptr @holder(i64 40, i1 false)
  ret void
}

define internal ptr @holder(i64 %size, i1 %again) {
  %own.box = alloca ptr, addrspace(5)
  %box = addrspacecast ptr addrspace(5) %own.box to ptr
  br label %body
body:
  %local = call align 16 ptr @__kmpc_alloc_shared(i64 40) ; unless variable
; if variable: %local = call ptr @__kmpc_alloc_shared(i64 %size)
  store i32 1, ptr %local
; if published|quiet-kernel|recursive|in-region|all-threads|any-caller|crowded: store ptr %local, ptr @out
; if recursive: call ptr @holder(i64 40, i1 false)
; if callee: tail call void @pass_on(ptr %local)
; if leaky-callee: call void @leak(ptr %local)
; if closure|leaky-closure|region: store ptr %local, ptr %box
; if closure: call void @read_boxed(ptr %box)
; if leaky-closure: call void @leak_boxed(ptr %box)
; if region: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %box, i64 1)
; if returned-here: %same = call ptr @identity(ptr %local)
; if as-number: %number = ptrtoint ptr %local to i64
; if as-number: store i64 %number, ptr @out
; if external|called-back: call void @elsewhere(ptr %local)
; if noescape: call void @elsewhere(ptr nocapture %local) "llvm.assume"="omp_no_parallelism"
; if may-fork: call void @elsewhere(ptr nocapture %local)
; if in-loop: call void @__kmpc_free_shared(ptr %local, i64 40)
; if in-loop|piled-up: br i1 %again, label %body, label %done
  br label %done ; unless in-loop|piled-up
done:
  call void @__kmpc_free_shared(ptr %local, i64 40) ; unless never-freed|in-loop
; if returned: ret ptr %local
  ret ptr null ; unless returned
}

define internal void @region(ptr %gtid, ptr %tid, ptr %local) { ret void }
define internal ptr @identity(ptr %p) { ret ptr %p }

define internal void @pass_on(ptr %p) {
  store i32 2, ptr %p
  call void @pass_on(ptr %p)
  ret void
}

define internal void @leak(ptr %p) {
  %same = call ptr @identity(ptr %p)
  store ptr %same, ptr @out
  ret void
}

define internal void @read_boxed(ptr %box) {
  %p = load ptr, ptr %box
  call void @pass_on(ptr %p)
  ret void
}

define internal void @leak_boxed(ptr %box) {
  %p = load ptr, ptr %box
  call void @leak(ptr %p)
  ret void
}
