; A `distribute` around a region gets a copy in which each warp is a team.
; DEFINE: %{remark} = %nvptx - | %lower | FileCheck %s --check-prefix

; RUN: cat %s | %check-both --check-prefix=COPY
; COPY: @slipstream_team_local_warps = internal addrspace(3) global [{{4|2}} x [16 x i8]]
; COPY-LABEL: define void @kernel
; COPY: [[SLICE:%.+]] = getelementptr inbounds [16 x i8], ptr addrspace(3) @slipstream_team_local_warps
; COPY: br i1
; COPY: @gpu.barrier
; COPY: @gpu.barrier
; COPY: %warp = add nuw
; COPY: addrspacecast ptr addrspace(3) [[SLICE]]
; COPY: @gpu.warp.barrier
; COPY: @gpu.warp.barrier

; RUN: cat %s | %{remark} WARP
; RUN: %variant(loaded) | %{remark} WARP
; WARP: with a warp or a block for each team [LoweredTeams]

; The program can tell the number of teams or threads, or asks for one:
; RUN: %variant(thread-num) | %{remark} BLOCK
; RUN: %variant(num-teams) | %{remark} BLOCK
; RUN: %variant(num-threads) | %{remark} BLOCK
; RUN: %variant(region-before) | %{remark} BLOCK
; The threads might not agree on the trip count at the start:
; RUN: %variant(stored) | %{remark} BLOCK
; A helper waits for the whole block:
; RUN: %variant(helper) | %{remark} BLOCK
; A block has no room for a local of each warp, or is one warp already:
; RUN: %variant(large) | %{remark} BLOCK
; RUN: %variant(one-warp) | %{remark} BLOCK
; RUN: %nvptx %s | %opt -passes='slip-lower-kernels<no-warp-teams>' %remarks -S 2>&1 | FileCheck %s --check-prefix=BLOCK
; BLOCK: runtime, with a block for each team [LoweredTeams]
; BLOCK-NOT: bar.warp.sync

@environment = constant %environment { %configuration { i8 1, i8 1, i8 1, i32 1,
  i32 128, ; unless one-warp
  ; if one-warp: i32 32,
  i32 0, i32 0, ; unless num-teams
  ; if num-teams: i32 8, i32 8,
  i32 0, i32 0 }, ptr null, ptr null }

define void @kernel(i32 %argument) "kernel" {
entry:
  %slots = alloca [4 x i32], addrspace(5)
  %captures.slot = alloca ptr, addrspace(5)
  %captures = addrspacecast ptr addrspace(5) %captures.slot to ptr
  %is.last = addrspacecast ptr addrspace(5) %slots to ptr
  %lb = getelementptr i32, ptr %is.last, i64 1
  %ub = getelementptr i32, ptr %is.last, i64 2
  %st = getelementptr i32, ptr %is.last, i64 3
  %role = call i32 @__kmpc_target_init(ptr @environment, ptr null)
  %works = icmp eq i32 %role, -1
  br i1 %works, label %start, label %exit
start:
  %local = call ptr @__kmpc_alloc_shared(i64 4) ; unless large
  ; if large: %local = call ptr @__kmpc_alloc_shared(i64 4096)
  store ptr %local, ptr %captures
  ; if region-before: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %captures, i64 1)
  ; if stored: store i32 %argument, ptr @out
  %last = add i32 %argument, -1 ; unless loaded|stored
  ; if loaded|stored: %last = load i32, ptr @n
  store i32 0, ptr %lb
  store i32 %last, ptr %ub
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 92, ptr %is.last, ptr %lb, ptr %ub, ptr %st, i32 1, i32 1)
  %first = load i32, ptr %lb
  %upper = load i32, ptr %ub
  %bound = call i32 @llvm.smin.i32(i32 %upper, i32 %last)
  br label %head
head:
  %i = phi i32 [ %first, %start ], [ %next, %body ]
  %more = icmp sle i32 %i, %bound
  br i1 %more, label %body, label %end
body:
  store i32 %i, ptr %local
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %captures, i64 1) ; unless num-threads
  ; if num-threads: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 128, i32 -1, ptr @region, ptr null, ptr %captures, i64 1)
  %next = add nsw i32 %i, 1
  br label %head
end:
  call void @__kmpc_distribute_static_fini(ptr null, i32 0)
  br label %exit
exit:
  ret void
}

define internal void @region(ptr %gtid, ptr %tid, ptr %local) {
  atomicrmw max ptr %local, i32 7 monotonic
  ; if thread-num: call i32 @omp_get_thread_num()
  ; if helper: call void @wait()
  ret void
}

define internal void @wait() noinline {
  ; if helper: call void @__kmpc_barrier(ptr null, i32 0)
  ret void
}
; if helper: @keeps.wait.a.helper = global ptr @wait
