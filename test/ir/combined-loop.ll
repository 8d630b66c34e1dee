; `target teams distribute parallel for`, in the shape that clang gives it,
; becomes one loop that steps by the grid.
; RUN: %nvptx %s | %lower | FileCheck %s --check-prefixes=FLAT,GRID %no-runtime --implicit-check-not=nvvm.bar --implicit-check-not=alloca
; RUN: %nvptx %s | %opt -passes=slipstream | %loops | FileCheck %s --check-prefix=ONE
; RUN: %variant(sixty) | %nvptx - | %lower | FileCheck %s --check-prefixes=FLAT,GRID %no-runtime

; So does `schedule(static)`: a block of a team-sized chunk is one iteration.
; RUN: %variant(static) | %nvptx - | %lower | FileCheck %s --check-prefixes=FLAT,GRID %no-runtime

; Before a device link, LLVM folds the default chunk to the block's size. That
; counts as the default unless the program can tell which thread runs what.
; RUN: %variant(folded) | %nvptx - | %lower | FileCheck %s --check-prefixes=FLAT,GRID %no-runtime

; FLAT: remark: {{.*}} kernel 'fill:7' runs without the OpenMP runtime, as a flat loop [LoweredFlat]
; FLAT: @spmd = weak_odr protected {{.*}} { i8 0, i8 1, i8 2, i32 1, i32 128,
; FLAT: define weak_odr protected void @__omp_offloading_1_2_fill_l7(ptr %launch, i32 %n, ptr %a)
; GRID-DAG: @llvm.nvvm.read.ptx.sreg.tid.x()
; GRID-DAG: @llvm.nvvm.read.ptx.sreg.ntid.x()
; GRID-DAG: @llvm.nvvm.read.ptx.sreg.ctaid.x()
; GRID-DAG: @llvm.nvvm.read.ptx.sreg.nctaid.x()
; GRID: [[I:%index[.0-9]*]] = phi i32
; GRID: [[ELEMENT:%.+]] = getelementptr i32, ptr %a, i32 [[I]]
; GRID: store i32 [[I]], ptr [[ELEMENT]]
; GRID: add {{.*}}i32 [[I]], %grid.size
; GRID-NOT: define

; ONE: Loop at depth 1
; ONE-NOT: Loop at

; These keep the loop over the team's chunks, but no runtime and no barrier.
; DEFINE: %{chunked} = FileCheck %s --check-prefix=CHUNKED %no-runtime --implicit-check-not=nvvm.bar
; RUN: %nvptx %s | %opt -passes='slipstream<no-flatten;no-global-pointers>' %remarks -S 2>&1 | %{chunked}
; RUN: %nvptx %s | %opt -passes='slipstream<no-flatten>' | %loops | FileCheck %s --check-prefix=TWO
; The source chose the team's chunk:
; RUN: %variant(dist-schedule) | %nvptx - | %lower | %{chunked}
; RUN: %variant(dist-schedule) | %nvptx - | %opt -passes=slipstream | %loops | FileCheck %s --check-prefix=TWO
; A chunk of the block's size may be the source's too, where that shows:
; RUN: %variant(folded-query) | %nvptx - | %lower | %{chunked}
; RUN: %variant(folded-idle) | %nvptx - | %lower | %{chunked}
; The iterations do not count from 0:
; RUN: %variant(offset) | %nvptx - | %lower | %{chunked}
; The team's bounds do more than steer the loop:
; RUN: %variant(leak) | %nvptx - | %lower | %{chunked}
; The loop over chunks has a second way out:
; RUN: %variant(break) | %nvptx - | %lower | %{chunked}

; CHUNKED: remark: {{.*}} runs without the OpenMP runtime, in chunks of iterations [LoweredChunked]
; CHUNKED: getelementptr i32, ptr %a

; TWO: Loop at depth 1
; TWO-NEXT: Loop at depth 2

; `dist_schedule(static)` gives a team one block, so its loop over chunks goes.
; RUN: %variant(blocked-teams) | %nvptx - | %lower | %{chunked}
; RUN: %variant(blocked-teams) | %nvptx - | %opt -passes=slipstream | %loops | FileCheck %s --check-prefix=ONE

; Threads that share out something else than the team's chunk are no composite
; construct, so one trip has to end before the next starts.
; RUN: %variant(other-range) | %nvptx - | %lower | FileCheck %s --check-prefix=ORDERED %no-runtime
; The same holds if the team asks between chunks whether it has the last.
; RUN: %variant(early-last) | %nvptx - | %lower | FileCheck %s --check-prefix=ORDERED %no-runtime
; ORDERED: [LoweredChunked]
; ORDERED: call void @llvm.nvvm.bar

; With `lastprivate`, one thread of the grid writes back, not a whole team.
; RUN: %variant(lastprivate) | %nvptx - | %lower | FileCheck %s --check-prefixes=FLAT,LAST %no-runtime
; LAST: icmp eq i32 %{{.+}}, %grid.thread
; LAST: store i32 %{{.+}}, ptr @out
; In chunks, it is the last thread of the last team.
; RUN: %variant(lastprivate) | %nvptx - | %opt -passes='slipstream<no-flatten>' -S | FileCheck %s --check-prefix=CHUNKED-LAST %no-runtime
; CHUNKED-LAST-DAG: [[BLOCK:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
; CHUNKED-LAST-DAG: [[THREAD:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.tid.x()
; CHUNKED-LAST-DAG: icmp eq i32 %{{.+}}, [[BLOCK]]{{$}}
; CHUNKED-LAST-DAG: icmp eq i32 %{{.+}}, [[THREAD]]{{(.lcssa)?$}}
; CHUNKED-LAST: store i32 %{{.+}}, ptr @out

; A second run changes nothing and has nothing to say.
; RUN: %nvptx %s | %opt -passes=slipstream -S -o %t.ll
; RUN: %unchanged(slipstream) && count 0 < %t.remarks

; O0 does nothing, whether it is the plugin's level or the compiler's.
; RUN: %nvptx %s > %t.ll
; RUN: %unchanged(slipstream<O0>) && count 0 < %t.remarks
; RUN: %opt -passes='default<O0>' -slipstream=O3 -S %t.ll | FileCheck %s --check-prefix=STOCK
; STOCK: call i32 @__kmpc_target_init

; The default pipelines of a compile and of a link run the pass.
; RUN: %opt -passes='default<O1>' %remarks -S %t.ll 2>&1 | FileCheck %s --check-prefix=FLAT %no-runtime
; RUN: %opt -passes='lto<O2>' %remarks -S %t.ll 2>&1 | FileCheck %s --check-prefix=FLAT %no-runtime

define weak_odr protected void @__omp_offloading_1_2_fill_l7(ptr %launch, i32 %n, ptr %a) "kernel" {
  %role = call i32 @__kmpc_target_init(ptr @spmd, ptr %launch)
  %is.user = icmp eq i32 %role, -1
  br i1 %is.user, label %user, label %worker
user:
  call void @teams(i32 %n, ptr %a)
  call void @__kmpc_target_deinit()
  ret void
worker:
  ret void
}

define internal void @teams(i32 %n, ptr %a) {
entry:
  %is.last = alloca i32
  %lb = alloca i32
  %ub = alloca i32
  %st = alloca i32
  %captures = alloca [3 x ptr]
  %last = add nsw i32 %n, -1
  store i32 0, ptr %lb
  ; if offset: store i32 5, ptr %lb
  store i32 %last, ptr %ub
  %chunk = call i32 @__kmpc_get_hardware_num_threads_in_block() ; unless dist-schedule|folded|folded-query|folded-idle
  ; if folded|folded-query|folded-idle: %chunk = add i32 0, 128
  ; if dist-schedule: %chunk = add i32 0, 1000
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 91, ptr %is.last, ptr %lb, ptr %ub, ptr %st, i32 1, i32 %chunk) ; unless blocked-teams
  ; if blocked-teams: call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 92, ptr %is.last, ptr %lb, ptr %ub, ptr %st, i32 1, i32 1)
  %first.lower = load i32, ptr %lb
  %first.end = load i32, ptr %ub
  %first.upper = call i32 @llvm.smin.i32(i32 %first.end, i32 %last)
  %stride = load i32, ptr %st
  ; if leak: store i32 %first.lower, ptr @out
  br label %head
head:
  %lower = phi i32 [ %first.lower, %entry ], [ %next.lower, %latch ]
  %upper = phi i32 [ %first.upper, %entry ], [ %next.upper, %latch ]
  %more = icmp slt i32 %lower, %n
  br i1 %more, label %body, label %exit
body:
  %lower.wide = zext i32 %lower to i64
  %upper.wide = zext i32 %upper to i64 ; unless other-range
  ; if other-range: %upper.wide = zext i32 %last to i64
  %lower.capture = inttoptr i64 %lower.wide to ptr
  %upper.capture = inttoptr i64 %upper.wide to ptr
  %slot1 = getelementptr ptr, ptr %captures, i64 1
  %slot2 = getelementptr ptr, ptr %captures, i64 2
  store ptr %lower.capture, ptr %captures
  store ptr %upper.capture, ptr %slot1
  store ptr %a, ptr %slot2
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %captures, i64 3) ; unless sixty|folded-idle
  ; if folded-idle: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 64, i32 -1, ptr @region, ptr null, ptr %captures, i64 3)
  ; if sixty: call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %captures, i64 3, i32 0)
  ; if early-last: %early = load i32, ptr %is.last
  ; if early-last: store i32 %early, ptr @out
  ; if break: %stop = load volatile i1, ptr @out
  ; if break: br i1 %stop, label %exit, label %latch
  br label %latch ; unless break
latch:
  %next.lower = add nsw i32 %lower, %stride
  %next.end = add nsw i32 %upper, %stride
  %next.upper = call i32 @llvm.smin.i32(i32 %next.end, i32 %last)
  br label %head
exit:
  call void @__kmpc_distribute_static_fini(ptr null, i32 0)
  ; if lastprivate: %flag = load i32, ptr %is.last
  ; if lastprivate: store i32 %flag, ptr @out
  ret void
}

define internal void @region(ptr %gtid, ptr %tid, i64 %lower.wide, i64 %upper.wide, ptr %a) {
entry:
  %is.last = alloca i32
  %lb = alloca i32
  %ub = alloca i32
  %st = alloca i32
  %lower = trunc i64 %lower.wide to i32
  %upper = trunc i64 %upper.wide to i32
  store i32 %lower, ptr %lb
  store i32 %upper, ptr %ub
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %is.last, ptr %lb, ptr %ub, ptr %st, i32 1, i32 1) ; unless static
  %step = load i32, ptr %st ; unless static
  %bound = add i32 %upper, 0 ; unless static
  ; if static: call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 34, ptr %is.last, ptr %lb, ptr %ub, ptr %st, i32 1, i32 1)
  ; if static: %step = add i32 0, 1
  ; if static: %bound = load i32, ptr %ub
  %first = load i32, ptr %lb
  br label %head
head:
  %i = phi i32 [ %first, %entry ], [ %next, %body ]
  %more = icmp sle i32 %i, %bound
  br i1 %more, label %body, label %exit
body:
  %element = getelementptr i32, ptr %a, i32 %i
  store i32 %i, ptr %element
  ; if folded-query: %thread = call i32 @omp_get_thread_num()
  ; if folded-query: store i32 %thread, ptr @out
  %next = add nsw i32 %i, %step
  br label %head
exit:
  call void @__kmpc_for_static_fini(ptr null, i32 0)
  ret void
}
