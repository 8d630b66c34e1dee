; The threads of a `distribute` without a region count as teams, if the program cannot tell.
; DEFINE: %{model} = %nvptx - | %opt -passes='print<slip-kernels>,slip-lower-kernels' %remarks -disable-output 2>&1 | FileCheck %s --check-prefix
; RUN: cat %s | %{model} THREADS
; RUN: %variant(relaxed) | %{model} THREADS
; RUN: %variant(store-before) | %{model} THREADS
; THREADS: kernel: thread-per-team max-block=128
; THREADS: as a flat loop [LoweredFlat]

; It asks for a number of teams, or can see it:
; RUN: %variant(num-teams) | %{model} ONE
; RUN: %variant(variable-teams) | %{model} ONE
; RUN: %variant(team-num) | %{model} ONE
; RUN: %variant(register) | %{model} ONE
; RUN: %variant(malloc) | %{model} ONE
; Teams may wait for each other:
; RUN: %variant(acquire) | %{model} ONE
; RUN: %variant(volatile) | %{model} ONE
; RUN: %variant(flush) | %{model} ONE
; It says which iterations go together, or has no loop, or two:
; RUN: %variant(chunked) | %{model} ONE
; RUN: %variant(no-loop) | %{model} ONE
; RUN: %variant(two-loops) | %{model} ONE
; Code around the loop could count the teams:
; RUN: %variant(call-before) | %{model} ONE
; RUN: %variant(call-after) | %{model} ONE
; RUN: %variant(atomic-before) | %{model} ONE
; RUN: %variant(atomic-after) | %{model} ONE
; RUN: %variant(clock) | %{model} ONE
; ONE: kernel: one-thread max-block=128
; ONE: on one thread of each team; 'parallel for' would use the rest [LoweredSequential]

; A launch of one block stays sequential.
; RUN: cat %s | %check-both --check-prefix=SPREAD
; SPREAD: @environment = {{.*}} { i8 1, i8 1, i8 3,
; SPREAD-LABEL: define void @kernel
; SPREAD-DAG: [[ALONE:%.+]] = icmp eq i32 %blocks{{[0-9]*}}, 1
; SPREAD-DAG: [[RUNNING:%.+]] = select i1 [[ALONE]], i32 1, i32 %block.size
; SPREAD-DAG: [[THREAD:%.+]] = call i32 @gpu.thread()
; SPREAD: icmp ult i32 [[THREAD]], [[RUNNING]]
; SPREAD: {{mul .*}}%block
; SPREAD: add {{.*}}[[THREAD]]
; SPREAD: call void @body(

; Iterations with loops of their own fill warps only if there are enough of them.
; RUN: %variant(inner-loop) | %check-both --check-prefix=SPARSE
; SPARSE-LABEL: define void @kernel
; SPARSE: call i32 @llvm.ctlz

; The host hears of the others, and launches a block for each 128.
; RUN: cat %s | %nvptx - | %lower | FileCheck %s --check-prefix=SUMMARY
; RUN: %variant(inner-loop) | %nvptx - | %lower | not grep summary
; RUN: cat %s | %nvptx - | %opt -passes='slip-lower-kernels<no-summary>' -S | not grep summary
; SUMMARY: @__slipstream_summary_{{.*}} = weak_odr hidden constant {{.*}}\22kernel\22:{\22entry\22:\22\22,\22per-block\22:128}

; RUN: %variant(num-teams) | %check-both --check-prefix=FIRST
; FIRST: @environment = {{.*}} { i8 1, i8 1, i8 3,
; FIRST-LABEL: define void @kernel
; FIRST: [[THREAD:%.+]] = call i32 @gpu.thread()
; FIRST: icmp ult i32 [[THREAD]], 1
; FIRST-NOT: [[THREAD]]
; FIRST: call void @body(

@environment = constant %environment { %configuration { i8 1, i8 1, i8 1, i32 1, i32 128,
  i32 0, i32 0, ; unless num-teams|variable-teams
  ; if num-teams: i32 8, i32 8,
  ; if variable-teams: i32 -1, i32 -1,
  i32 0, i32 0 }, ptr null, ptr null }

define void @kernel(i32 %last) "kernel" {
entry:
  %slots = alloca [4 x i32], addrspace(5)
  %is.last = addrspacecast ptr addrspace(5) %slots to ptr
  %lb = getelementptr i32, ptr %is.last, i64 1
  %ub = getelementptr i32, ptr %is.last, i64 2
  %st = getelementptr i32, ptr %is.last, i64 3
  %role = call i32 @__kmpc_target_init(ptr @environment, ptr null)
  %works = icmp eq i32 %role, -1
  br i1 %works, label %start, label %exit
start:
  ; if store-before: store i32 1, ptr @n
  ; if call-before: call void @body(i32 0)
  ; if atomic-before: atomicrmw add ptr @n, i32 1 monotonic
  ; if clock: call double @omp_get_wtime()
  store i32 0, ptr %lb
  store i32 %last, ptr %ub
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 92, ptr %is.last, ptr %lb, ptr %ub, ptr %st, i32 1, i32 1) ; unless chunked|no-loop
  ; if chunked: call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr %is.last, ptr %lb, ptr %ub, ptr %st, i32 1, i32 4)
  %first = load i32, ptr %lb
  %upper = load i32, ptr %ub
  %bound = call i32 @llvm.smin.i32(i32 %upper, i32 %last)
  br label %head
head:
  %i = phi i32 [ %first, %start ], [ %next, %body ]
  %more = icmp sle i32 %i, %bound
  br i1 %more, label %body, label %end
body:
  call void @body(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
end:
  call void @__kmpc_distribute_static_fini(ptr null, i32 0) ; unless no-loop
  ; if two-loops: call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 92, ptr %is.last, ptr %lb, ptr %ub, ptr %st, i32 1, i32 1)
  ; if call-after: call void @body(i32 0)
  ; if atomic-after: atomicrmw add ptr @n, i32 1 monotonic
  br label %exit
exit:
  ret void
}

define internal void @body(i32 %i) noinline {
  store i32 %i, ptr @out
  ; if relaxed: atomicrmw add ptr @n, i32 1 monotonic
  ; if acquire: atomicrmw add ptr @n, i32 1 acquire
  ; if volatile: load volatile i32, ptr @n
  ; if flush: call void @__kmpc_flush(ptr null)
  ; if team-num: call i32 @omp_get_team_num()
  ; if register: call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  ; if malloc: call ptr @malloc(i64 4)
  ; if inner-loop: br label %again
; if inner-loop: again:
  ; if inner-loop: %stays = load i1, ptr @n
  ; if inner-loop: br i1 %stays, label %again, label %done
; if inner-loop: done:
  ret void
}

declare i32 @omp_get_team_num()
declare double @omp_get_wtime()
declare ptr @malloc(i64)
