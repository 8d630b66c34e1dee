; DEFINE: %{rewrite} = /bin/cat %S/Inputs/linked.ll - | %run(slip-state-machines)

; RUN: %variant(plain) | %{rewrite} | FileCheck %s --check-prefixes=CHECK,KNOWN,TOKEN
; KNOWN: (OMP131) [OwnStateMachine]
; RUN: %variant(no-parallelism) | %{rewrite} | FileCheck %s --check-prefixes=CHECK,KNOWN,TOKEN
; RUN: %variant(hidden) | %{rewrite} | FileCheck %s --check-prefixes=CHECK,HIDDEN,TOKEN
; HIDDEN: omp_no_parallelism{{.*}} (OMP132, OMP133) [IndirectRegions]
; Another kernel's workers could not call a token.
; RUN: %variant(any-caller) | %{rewrite} | FileCheck %s --check-prefixes=CHECK,KNOWN,ADDRESS
; ADDRESS: (OMP100, OMP101) [RegionByAddress]
; CHECK: call i32 @__kmpc_target_init.own(
; TOKEN: ptr @region, ptr [[HANDED:@slipstream_region]],
; ADDRESS: ptr @region, ptr [[HANDED:@wrapper]],
; CHECK: define internal i32 @__kmpc_target_init.own(
; CHECK: icmp eq ptr %region, [[HANDED]]
; CHECK: call void @wrapper(i16 0, i32 0)
; KNOWN: unreachable
; HIDDEN: call void %region(

; The wrapper still counts as code of a region, and a second run changes nothing.
; RUN: %variant(plain) | /bin/cat %S/Inputs/linked.ll - | %opt -passes=slip-state-machines -S > %t.ll && %unchanged(slip-state-machines,print<slip-kernel-info>)
; RUN: FileCheck %s --check-prefix=INFO < %t.remarks
; INFO: wrapper: generic-1 kernel=kernel

; RUN: %variant(no-region) | %{rewrite} | FileCheck %s --check-prefix=NONE
; NONE: (OMP130) [NoStateMachine]
; NONE: @environment = {{.*}} { i8 0, i8 1, i8 1,

; RUN: %variant(no-wrapper) | /bin/cat %S/Inputs/linked.ll - > %t.ll && %unchanged(slip-state-machines)

@environment = weak_odr protected constant %environment { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }
declare void @elsewhere()

define void @kernel() "kernel" {
  call i32 @__kmpc_target_init(ptr @environment, ptr null)
  call void @outline() ; unless no-region
; if hidden: call void @elsewhere()
; if no-parallelism: call void @elsewhere() "llvm.assume"="omp_no_parallelism"
; if any-caller: store ptr @outline, ptr @out
  ret void
}

define internal void @outline() {
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr @wrapper, ptr null, i64 0) ; unless no-wrapper
; if no-wrapper: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  ret void
}

define internal void @wrapper(i16 %level, i32 %thread) {
  call void @region(ptr null, ptr null)
  ret void
}

define internal void @region(ptr %gtid, ptr %tid) {
  call i32 @omp_get_team_size(i32 1)
  ret void
}
