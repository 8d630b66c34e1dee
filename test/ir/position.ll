; Code has a `position` if it can tell which team or thread runs it, or how many do.
; DEFINE: %{use} = %nvptx - | %opt -passes='print<slip-runtime-use>' -disable-output 2>&1 | FileCheck %s --match-full-lines --check-prefix
; RUN: %variant(thread-num) | %{use} POSITION
; RUN: %variant(num-threads) | %{use} POSITION
; RUN: %variant(thread-limit) | %{use} POSITION
; RUN: %variant(team-num) | %{use} POSITION
; RUN: %variant(num-teams) | %{use} POSITION
; RUN: %variant(ancestor) | %{use} POSITION
; RUN: %variant(team-size) | %{use} POSITION
; RUN: %variant(single) | %{use} POSITION
; RUN: %variant(masked) | %{use} POSITION
; RUN: %variant(register) | %{use} POSITION
; RUN: %variant(workitem) | %{use} POSITION
; RUN: %variant(ockl) | %{use} POSITION
; RUN: %variant(asm) | %{use} POSITION
; RUN: %variant(malloc) | %{use} POSITION
; RUN: %variant(block-variable) | %{use} POSITION
; POSITION: kernel: state teams position
; POSITION-NEXT: helper: {{(state )?}}position

; The front end asks for the first two by itself, and the rest say nothing of it.
; RUN: %variant(global-id) | %{use} NONE
; RUN: %variant(block-size) | %{use} NONE
; RUN: %variant(level) | %{use} NONE
; RUN: %variant(other-asm) | %{use} NONE
; NONE: kernel: state teams
; NONE-NEXT: helper:{{( state)?}}

@tile = internal addrspace(3) global i32 undef

define void @kernel() "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @helper()
  ret void
}

define void @helper() {
  ; if thread-num: call i32 @omp_get_thread_num()
  ; if num-threads: call i32 @omp_get_num_threads()
  ; if thread-limit: call i32 @omp_get_thread_limit()
  ; if team-num: call i32 @omp_get_team_num()
  ; if num-teams: call i32 @omp_get_num_teams()
  ; if ancestor: call i32 @omp_get_ancestor_thread_num(i32 1)
  ; if team-size: call i32 @omp_get_team_size(i32 1)
  ; if single: call i32 @__kmpc_single(ptr null, i32 0)
  ; if masked: call i32 @__kmpc_masked(ptr null, i32 0, i32 1)
  ; if register: call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ; if workitem: call i32 @llvm.amdgcn.workitem.id.x()
  ; if ockl: call i64 @__ockl_get_local_id(i32 0)
  ; if asm: call i32 asm "mov.u32 $0, %laneid;", "=r"()
  ; if malloc: call ptr @malloc(i64 4)
  ; if block-variable: load i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  ; if global-id: call i32 @__kmpc_global_thread_num(ptr null)
  ; if block-size: call i32 @__kmpc_get_hardware_num_threads_in_block()
  ; if level: call i32 @omp_get_level()
  ; if other-asm: call i32 asm "mov.u32 $0, 1;", "=r"()
  ret void
}

declare i32 @omp_get_thread_limit()
declare i32 @omp_get_team_num()
declare i32 @omp_get_num_teams()
declare i32 @omp_get_ancestor_thread_num(i32)
declare i32 @omp_get_team_size(i32)
declare i32 @__kmpc_single(ptr, i32)
declare i32 @__kmpc_masked(ptr, i32, i32)
declare i32 @__kmpc_global_thread_num(ptr)
declare i64 @__ockl_get_local_id(i32)
declare ptr @malloc(i64)
