; RUN: %nvptx %s > %t.ll
; RUN: %unchanged(print<slip-kernel-info>) && FileCheck %s --check-prefix=INFO --match-full-lines < %t.remarks
; INFO: first: generic-0 own-settings sharing region=few hidden-region spmd-blocker=UnguardableCall
; INFO-NEXT: second: spmd-0 region=whole
; INFO-NEXT: third: spmd-0 own-settings region=nesting region=inner
; INFO-NEXT: sequential: generic-0 spmd-0 own-settings sharing many-kernels
; INFO-NEXT: few: generic-1 partial-team own-settings sharing kernel=first
; INFO-NEXT: whole: spmd-1 kernel=second
; INFO-NEXT: nesting: spmd-1 own-settings kernel=third
; INFO-NEXT: inner: spmd-2 own-settings kernel=third
; INFO-NEXT: visible: unknown-callers

; RUN: %unchanged(print<slip-domains>) && FileCheck %s --check-prefix=DOMAIN --match-full-lines < %t.remarks
; DOMAIN: first %0: aligned
; DOMAIN-NEXT: first %user: initial-thread
; DOMAIN-NEXT: first %exit: aligned
; DOMAIN-NEXT: second %0: aligned
; DOMAIN-NEXT: second %leader: initial-thread
; DOMAIN-NEXT: second %loop:
; DOMAIN-NEXT: second %exit: aligned
; DOMAIN: sequential %0: initial-thread
; DOMAIN-NEXT: few %0:

; RUN: %unchanged(print<slip-answers>) && FileCheck %s --check-prefix=ANSWER --match-full-lines --implicit-check-not=' is ' < %t.remarks
; ANSWER: second: __kmpc_is_spmd_exec_mode is 1
; A bound is good enough for a chunk, but is not the size of the block.
; ANSWER-NEXT: second: __kmpc_get_hardware_num_threads_in_block is 128
; ANSWER-NEXT: sequential: omp_get_thread_num is 0
; ANSWER-NEXT: sequential: omp_get_num_threads is 1
; ANSWER-NEXT: few: __kmpc_parallel_level is 1
; ANSWER-NEXT: whole: omp_get_thread_num is thread
; ANSWER-NEXT: whole: omp_get_num_threads is block-size
; ANSWER-NEXT: visible: omp_get_team_num is block

; RUN: %run(slip-fold-queries<verbose-remarks>) < %t.ll | FileCheck %s --check-prefix=FOLD
; RUN: %run(slip-fold-queries) < %t.ll | not grep FoldedQuery
; FOLD-COUNT-8: (OMP180) [FoldedQuery]
; Only the kernel that cannot nest regions says so.
; FOLD: @spmd = {{.*}} { i8 0, i8 0, i8 2,
; FOLD: @generic = {{.*}} { i8 1, i8 1, i8 1,
; FOLD: @other = {{.*}} { i8 0, i8 1, i8 2,
; FOLD-LABEL: define internal void @whole
; FOLD-NEXT: call {{.*}}sreg.tid.x
; FOLD-NEXT: call {{.*}}sreg.ntid.x

; Stock LLVM's link converts no kernel that reaches a pin.
; RUN: %run(slip-pin-regions,slip-pin-regions) < %t.ll | FileCheck %s --check-prefix=PIN --implicit-check-not='call void asm'
; PIN-LABEL: define void @first
; PIN: call void asm sideeffect "", ""()
; PIN-NEXT: call void @__kmpc_parallel_51
; RUN: %unchanged(slip-pin-regions,slip-unpin-regions)

@generic = weak_odr protected constant %environment { %configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }
@other = weak_odr protected constant %environment { %configuration { i8 0, i8 1, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }
declare i8 @__kmpc_is_spmd_exec_mode()
declare i16 @__kmpc_parallel_level(ptr, i32)
declare i32 @omp_get_team_num()
declare void @elsewhere()

define void @first() "kernel" {
  %role = call i32 @__kmpc_target_init(ptr @generic, ptr null)
  %is.user = icmp eq i32 %role, -1
  br i1 %is.user, label %user, label %exit
user:
  call void @sequential()
  call void @elsewhere()
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 64, i32 -1, ptr @few, ptr null, ptr null, i64 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

define void @second(i1 %again) "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call i8 @__kmpc_is_spmd_exec_mode()
  %chunk = call i32 @__kmpc_get_hardware_num_threads_in_block()
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr null, ptr null, ptr null, ptr null, i32 1, i32 %chunk)
  %size = call i32 @__kmpc_get_hardware_num_threads_in_block()
  store i32 %size, ptr @out
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %leads = icmp eq i32 %thread, 0
  br i1 %leads, label %leader, label %loop
leader:
  call void @sequential()
  br label %loop
loop:
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @whole, ptr null, ptr null, i64 0)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @third() "kernel" {
  call i32 @__kmpc_target_init(ptr @other, ptr null)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @nesting, ptr null, ptr null, i64 0)
  ret void
}

define internal void @sequential() {
  call i32 @omp_get_thread_num()
  call i32 @omp_get_num_threads()
  call i8 @__kmpc_is_spmd_exec_mode()
  ret void
}

define internal void @few(ptr %gtid, ptr %tid) {
  call i16 @__kmpc_parallel_level(ptr null, i32 0)
  call i32 @omp_get_thread_num()
  ret void
}

define internal void @whole(ptr %gtid, ptr %tid) {
  call i32 @omp_get_thread_num()
  call i32 @omp_get_num_threads()
  ret void
}

define internal void @nesting(ptr %gtid, ptr %tid) {
  call i32 @omp_get_num_threads()
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @inner, ptr null, ptr null, i64 0)
  ret void
}

define internal void @inner(ptr %gtid, ptr %tid) {
  call i32 @omp_get_level()
  ret void
}

define void @visible() {
  call i32 @omp_get_level()
  call i32 @omp_get_team_num()
  ret void
}
