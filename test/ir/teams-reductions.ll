; Each team writes a record and counts itself, and the last combines the records.
; The count is a release of the record, and seeing it an acquire. No barrier is needed.
; RUN: cat %s | %check-both --check-prefixes=CHECK,CAPPED --implicit-check-not='call void @into_record'
; RUN: %nvptx %s | %opt -passes='print<slip-kernels>' -disable-output 2>&1 | FileCheck %s --check-prefix=MODEL
; MODEL: kernel: all-threads max-block=128 max-teams=1000

; If the program can tell how many teams work, all do, and those without a
; record of their own wait for their turn at another's.
; RUN: %variant(query) | %check-both --check-prefixes=CHECK,WAITING
; RUN: %variant(no-distribute) | %check-both --check-prefixes=CHECK,WAITING
; RUN: %variant(query) | %nvptx - | %opt -passes='print<slip-kernels>' -disable-output 2>&1 | FileCheck %s --check-prefix=UNCAPPED
; RUN: %variant(no-distribute) | %nvptx - | %opt -passes='print<slip-kernels>' -disable-output 2>&1 | FileCheck %s --check-prefix=UNCAPPED
; UNCAPPED: kernel: all-threads max-block=128{{$}}

; Other threads write the counter, so the argument loses `noalias`.
; CHECK-LABEL: define void @kernel(ptr %launch)
; CAPPED: [[WORKS:%.+]] = icmp ult i32 %block{{[0-9]*}}, 1000
; CAPPED: {{(select|br)}} i1 [[WORKS]]
; CAPPED: [[TEAMS:%.+]] = call i32 @llvm.umin.i32(i32 %blocks{{[0-9]*}}, i32 1000)
; CHECK: %records = load ptr
; CAPPED: call void @to_record(ptr %records, i32 %block{{[0-9]*}},
; WAITING: icmp ult i32 [[BLOCK:%block[0-9]*]], 1000
; WAITING: call void @to_record(ptr %records, i32 [[BLOCK]],
; WAITING: [[RECORD:%.+]] = urem i32 [[BLOCK]], 1000
; WAITING: [[EARLIER:%.+]] = sub i32 [[BLOCK]], [[RECORD]]
; WAITING: [[COUNT:%.+]] = load atomic i32, ptr %launch syncscope("gpu") monotonic
; WAITING: icmp ult i32 [[COUNT]], [[EARLIER]]
; WAITING: call void @gpu.fence()
; WAITING: call void @into_record(ptr %records, i32 [[RECORD]],
; CHECK: call void @gpu.fence()
; CHECK: [[BEFORE:%.+]] = atomicrmw add ptr %launch, i32 1 syncscope("gpu") monotonic
; CHECK: [[AFTER:%.+]] = add i32 [[BEFORE]], 1
; CAPPED: icmp eq i32 [[AFTER]], [[TEAMS]]
; WAITING: icmp eq i32 [[AFTER]], [[TEAMS:%blocks[0-9]*]]
; CHECK: call i32 @gpu.shuffle(
; CHECK: [[COUNT:%.+]] = load atomic i32, ptr %launch syncscope("gpu") monotonic
; CHECK: icmp ult i32 [[COUNT]], [[TEAMS]]
; CHECK: call void @gpu.fence()
; CHECK: call void @from_record(ptr %records,
; CHECK: call void @with_record(ptr %records,
; CHECK: call i32 @gpu.shuffle(
; CHECK: store i32 {{%.+}}, ptr @out

; A team's sequential code may have one too. Under a leader, the lanes gather in
; copies of their own, and hand the result back through a record.
; RUN: %variant(one-thread) | %nvptx - | %lower | FileCheck %s --check-prefix=ALONE %no-runtime
; ALONE: [LoweredSequential]
; ALONE: call void @with_record(
; RUN: %variant(leader) | %nvptx - | %lower | FileCheck %s --check-prefix=LEADER %no-runtime
; LEADER: [LoweredTeams]
; LEADER: call void @with_record(
; LEADER: call void @to_record(ptr %records, i32 0,
; LEADER-NEXT: call void @from_record(ptr %records, i32 0,

; DEFINE: %{refused} = %nvptx - > %t.ll && %unchanged(slip-lower-kernels) && FileCheck %s --input-file=%t.remarks --implicit-check-not=remark: --check-prefix
; RUN: %variant(large) | %{refused} LARGE
; LARGE: remark: {{.*}} [LargeReduction]
; RUN: %variant(null-helper) | %{refused} MALFORMED
; RUN: %variant(wrong-helper) | %{refused} MALFORMED
; MALFORMED: remark: {{.*}} it uses '__kmpc_nvptx_teams_reduce_nowait_v2'; {{.*}} [UnsupportedConstruct]
; The launch has no buffer, or the kernel cannot reach it, or two reductions would share it.
; RUN: %variant(no-records) | %{refused} UNFAMILIAR
; RUN: %variant(empty-records) | %{refused} UNFAMILIAR
; RUN: %variant(no-launch) | %{refused} UNFAMILIAR
; RUN: %variant(integer-launch) | %{refused} UNFAMILIAR
; RUN: %variant(twice) | %{refused} UNFAMILIAR
; Only the leader is left for a region that follows.
; RUN: %variant(region-after) | %{refused} UNFAMILIAR
; UNFAMILIAR: remark: {{.*}} [UnfamiliarKernel]

@environment = constant %environment { %configuration {
  i8 0, i8 1, i8 2, ; unless leader|one-thread|region-after
  ; if leader|one-thread|region-after: i8 1, i8 1, i8 1,
  i32 1, i32 128, i32 0, i32 0,
  i32 4, i32 1000 ; unless no-records|empty-records
  ; if no-records: i32 4, i32 0
  ; if empty-records: i32 0, i32 1000
  }, ptr null, ptr null }

define void @kernel(ptr noalias %launch) "kernel" { ; unless no-launch|integer-launch
; if no-launch: define void @kernel() "kernel" {
; if integer-launch: define void @kernel(i64 %launch) "kernel" {
entry:
  %slots = alloca [5 x i32], addrspace(5) ; unless leader
  ; if leader: %slots = alloca [3 x ptr], addrspace(5)
  %list = addrspacecast ptr addrspace(5) %slots to ptr
  %is.last = getelementptr i32, ptr %list, i64 1
  %lb = getelementptr i32, ptr %list, i64 2
  %ub = getelementptr i32, ptr %list, i64 3
  %st = getelementptr i32, ptr %list, i64 4
  %role = call i32 @__kmpc_target_init(ptr @environment, ptr null)
  %works = icmp eq i32 %role, -1
  br i1 %works, label %work, label %exit
work:
  store i32 0, ptr %lb
  store i32 99, ptr %ub
  call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 92, ptr %is.last, ptr %lb, ptr %ub, ptr %st, i32 1, i32 1) ; unless no-distribute|one-thread
  ; if leader: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  %mine = load i32, ptr @n ; unless query
  ; if query: %mine = call i32 @omp_get_team_num()
  store i32 %mine, ptr %list
  %buffer = call ptr @__kmpc_reduction_get_fixed_buffer()
  ; if twice: call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr %buffer, i32 1000, i64 4, ptr %list, ptr @exchange, ptr null, ptr @to_record, ptr @into_record, ptr @from_record, ptr @with_record)
  %status = call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr %buffer, i32 1000,
    i64 4, ; unless large
    ; if large: i64 2097153,
    ptr %list, ptr @exchange, ptr null, ptr @to_record, ptr @into_record, ptr @from_record,
    ptr @with_record) ; unless null-helper|wrong-helper
    ; if null-helper: ptr null)
    ; if wrong-helper: ptr @region)
  ; if region-after: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  %has.result = icmp eq i32 %status, 1
  br i1 %has.result, label %write, label %exit
write:
  %result = load i32, ptr %list
  store i32 %result, ptr @out
  br label %exit
exit:
  ret void
}

define internal void @exchange(ptr %list, i16 %lane, i16 %offset, i16 %algorithm) {
  %mine = load i32, ptr %list
  %theirs = call i32 @__kmpc_shuffle_int32(i32 %mine, i16 %offset, i16 32)
  store i32 %theirs, ptr %list
  ret void
}

define void @region(ptr %gtid, ptr %tid) { ret void }
define void @to_record(ptr %buffer, i32 %record, ptr %list) { ret void }
define void @into_record(ptr %buffer, i32 %record, ptr %list) { ret void }
define void @from_record(ptr %buffer, i32 %record, ptr %list) { ret void }
define void @with_record(ptr %buffer, i32 %record, ptr %list) { ret void }

declare i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr, ptr, i32, i64, ptr, ptr, ptr, ptr, ptr, ptr, ptr)
declare ptr @__kmpc_reduction_get_fixed_buffer()
declare i32 @omp_get_team_num()
declare i32 @__kmpc_shuffle_int32(i32, i16, i16)
