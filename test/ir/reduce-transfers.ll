; Where slip-reduce-transfers lets data stay on the device, and where not.
; DEFINE: %{run} = %opt -passes=slip-reduce-transfers -S
; RUN: %{run} %s | tee %t.ll | FileCheck %s --check-prefixes=CHECK,PLAIN
; RUN: %unchanged(slip-reduce-transfers)
; RUN: %variant(reads) | %{run} | FileCheck %s --check-prefixes=CHECK,READS
; RUN: %variant(sweeps) | %{run} | FileCheck %s --check-prefixes=CHECK,SWEEPS
; RUN: %variant(calls) | %{run} | FileCheck %s --check-prefixes=CHECK,CALLS
; RUN: %variant(throws) | %{run} | FileCheck %s --check-prefixes=CHECK,THROWS

; A test of the launch's status that nothing reaches is no part of the plan.
; RUN: %variant(dead-test) | %opt -passes='slipstream' -pass-remarks=kernel-report -disable-output 2>&1 \
; RUN:   | grep "kernel 'k'"

; RUN: %variant(always-calls) > %t.ll && %unchanged(slip-reduce-transfers)
; RUN: %variant(fence) > %t.ll && %unchanged(slip-reduce-transfers)
; RUN: %variant(weak) > %t.ll && %unchanged(slip-reduce-transfers)
; RUN: %variant(optnone) > %t.ll && %unchanged(slip-reduce-transfers)
; RUN: %variant(nowait) > %t.ll && %unchanged(slip-reduce-transfers)
; RUN: %variant(mapper) > %t.ll && %unchanged(slip-reduce-transfers)
; RUN: %variant(always) > %t.ll && %unchanged(slip-reduce-transfers)
; RUN: %variant(only-to) > %t.ll && %unchanged(slip-reduce-transfers)
; RUN: %variant(unfamiliar) > %t.ll && %unchanged(slip-reduce-transfers)
; RUN: /bin/cat %s > %t.ll && %unchanged(slip-reduce-transfers<no-keep-data>)

target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%arguments = type { i32, i32, ptr, ptr, ptr, ptr, ptr, ptr, i64, i64, [3 x i32], [3 x i32], i32 }

@id = weak constant i8 0
@name = internal constant [2 x i8] c"k\00"
@entry = weak constant { ptr, ptr, i64, i32, i32 } { ptr @id, ptr @name, i64 0, i32 0, i32 0 }, section "omp_offloading_entries"
@sizes = private constant [1 x i64] [i64 4096]
@types = private constant [1 x i64] [i64 u0x23] ; unless always|only-to|unfamiliar
; if always: @types = private constant [1 x i64] [i64 u0x27]
; if only-to: @types = private constant [1 x i64] [i64 u0x21]
; if unfamiliar: @types = private constant [1 x i64] [i64 u0x100023]
@_ZSt4cout = external global i8

; The original keeps nothing.
; CHECK-LABEL: define void @step(
; CHECK-NOT: slipstream
; CHECK: ret void
define void @step(ptr noalias %a) { ; unless weak
; if weak: define weak void @step(ptr noalias %a) {
  %slots = alloca [1 x ptr]
  %args = alloca %arguments
  store ptr %a, ptr %slots
  call void @llvm.memset.p0.i64(ptr %args, i8 0, i64 104, i1 false)
  %count = getelementptr i8, ptr %args, i64 4
  store i32 1, ptr %count
  %bases = getelementptr i8, ptr %args, i64 8
  store ptr %slots, ptr %bases
  %begins = getelementptr i8, ptr %args, i64 16
  store ptr %slots, ptr %begins
  %sizes = getelementptr i8, ptr %args, i64 24
  store ptr @sizes, ptr %sizes
  %types = getelementptr i8, ptr %args, i64 32
  store ptr @types, ptr %types
; if mapper: %mappers = getelementptr i8, ptr %args, i64 48
; if mapper: store ptr @name, ptr %mappers
; if nowait: %flags = getelementptr i8, ptr %args, i64 64
; if nowait: store i64 1, ptr %flags
  %status = call i32 @__tgt_target_kernel(ptr null, i64 -1, i32 0, i32 0, ptr @id, ptr %args)
  %ran = icmp eq i32 %status, 0
  br i1 %ran, label %done, label %fallback
; if dead-test: nowhere:
; if dead-test: br i1 %ran, label %done, label %never
; if dead-test: never:
; if dead-test: br label %done
fallback:
  store i32 0, ptr %a
  br label %done
done:
  ret void
}

; CHECK-LABEL: define void @run(
; THROWS-SAME: personality ptr @__gcc_personality_v0
; CHECK: %residents = alloca
; CHECK: loop:
; CHECK: call void @step.resident(ptr %a, ptr %residents)
; CHECK-NEXT: br i1 %rarely
; CHECK: rare:
; PLAIN-NEXT: br label %latch
; READS: call void @slipstream.touch(ptr %residents, {{.*}}, i1 false)
; READS: load i32, ptr %b
; SWEEPS: call void @slipstream.touch(ptr %residents, {{.*}}, i1 true)
; SWEEPS: sweep:
; SWEEPS-NOT: slipstream
; CALLS-NEXT: call void @slipstream.release(ptr %residents)
; CALLS-NEXT: call void @unknown()
; THROWS-NEXT: invoke ptr @_ZNSo5flushEv(
; CHECK: latch:
; CHECK-NOT: slipstream
; CHECK: exit:
; CHECK-NEXT: call void @slipstream.release(ptr %residents)
; THROWS: landingpad
; THROWS: call void @slipstream.release(ptr %residents)
; THROWS-NEXT: resume
define void @run(ptr %a, ptr %b, i64 %n, i1 %rarely) { ; unless optnone
; if optnone: define void @run(ptr %a, ptr %b, i64 %n, i1 %rarely) noinline optnone {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  call void @step(ptr %a)
; if always-calls: call void @unknown()
; if fence: fence release
  br i1 %rarely, label %rare, label %latch
rare:
; if reads: %seen = load i32, ptr %b
; if calls: call void @unknown()
; if throws: call ptr @_ZNSo5flushEv(ptr @_ZSt4cout)
  br label %latch ; unless sweeps
; if sweeps: br label %sweep
; if sweeps: sweep:
; if sweeps: %j = phi i64 [ 0, %rare ], [ %j.next, %sweep ]
; if sweeps: %element = getelementptr i32, ptr %b, i64 %j
; if sweeps: store i32 0, ptr %element
; if sweeps: %j.next = add i64 %j, 1
; if sweeps: %swept = icmp eq i64 %j.next, %n
; if sweeps: br i1 %swept, label %latch, label %sweep
latch:
  %next = add i64 %i, 1
  %last = icmp eq i64 %next, %n
  br i1 %last, label %exit, label %loop
exit:
  ret void
}

; The copy may write back into any buffer, so it loses noalias.
; CHECK-LABEL: define internal void @step.resident(ptr %a, ptr %residents)
; CHECK: %device = call i64 @slipstream.narrow(ptr %args, {{.*}}, i64 -1, ptr %verdicts, i1 false)
; CHECK-NEXT: call void @slipstream.admit(ptr %residents, ptr %args, ptr %verdicts, i64 %device, i1 true)
; CHECK-NEXT: call i32 @__tgt_target_kernel(
; CHECK: fallback:
; CHECK-NEXT: call void @slipstream.release(ptr %residents)
; CHECK-NEXT: store i32 0, ptr %a

declare i32 @__tgt_target_kernel(ptr, i64, i32, i32, ptr, ptr) nounwind
declare void @unknown()
declare ptr @_ZNSo5flushEv(ptr)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp", i32 51}
