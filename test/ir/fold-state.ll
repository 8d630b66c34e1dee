; DEFINE: %{fold} = /bin/cat %S/Inputs/linked.ll - | %run(slip-fold-state,slip-remove-barriers) | sed -n '/remark/p;/define void @kernel/,/^}/p'

; With all of the state known, neither it nor its barriers are left.
; RUN: %variant(plain) | %{fold} | FileCheck %s --implicit-check-not='addrspace(3)' --implicit-check-not='call '
; Code in another file cannot reach the state of this one.
; RUN: %variant(external) | %{fold} | FileCheck %s --implicit-check-not='addrspace(3)'
; CHECK: [FoldedState]
; CHECK: (OMP190) [RemovedBarriers]
; CHECK: store i32 2, ptr @out

; Of a team that leaves threads out, only the size is kept.
; RUN: %variant(few) | %{fold} | FileCheck %s --check-prefix=SIZE --implicit-check-not='i32 4)' --implicit-check-not=IsSPMDMode
; SIZE: store i32 %{{.*}}, i32 28)
; SIZE: call void @_ZN4ompx7barrierEv()
; SIZE: load i32, {{.*}}, i32 28)

; Where threads may have a state of their own, only the mode is known.
; RUN: %variant(conditional) | %{fold} | FileCheck %s --check-prefix=LEVEL --implicit-check-not='load {{.*}}IsSPMDMode'
; RUN: %variant(external) | /bin/cat %S/Inputs/linked.ll - | sed 's/TeamStateE = internal/TeamStateE =/' | %run(slip-fold-state) | FileCheck %s --check-prefix=LEVEL
; LEVEL-LABEL: define void @kernel
; LEVEL: store i32 0, {{.*}}, i32 4)
; LEVEL: load i32, {{.*}}, i32 4)

; A function that may be called back still reads all that it did.
; RUN: %variant(callback) | %{fold} | FileCheck %s --check-prefix=CALLBACK
; CALLBACK: store i32 1, ptr addrspace(3) @IsSPMDMode
; CALLBACK: store i32 1, {{.*}}, i32 4)

; A state of another layout is neither read nor written differently.
; RUN: %variant(plain) | /bin/cat %S/Inputs/linked.ll - | sed 's/i32, i32, ptr }$/i32, i32, ptr, i64 }/' | %run(slip-fold-state) | FileCheck %s --check-prefix=LEVEL

; A routine that can catch exceptions stays a call.
; RUN: %variant(plain) | /bin/cat %S/Inputs/linked.ll - \
; RUN:   | sed -e 's/(i32 %at) noinline/& personality ptr @elsewhere/' \
; RUN:     -e 's/^  ret i32 .sum/invoke void @elsewhere() to label %r unwind label %u r: & u: landingpad i32 cleanup unreachable/' \
; RUN:   | %run(slip-fold-state) | FileCheck %s --check-prefix=CATCHES
; CATCHES: call i32 @omp_get_team_size

; RUN: %variant(plain) | /bin/cat %S/Inputs/linked.ll - | %opt -passes=slip-fold-state -S > %t.ll && %unchanged(slip-fold-state)

; RUN: %variant(plain) | /bin/cat %S/Inputs/linked.ll - | %run(slip-release-runtime) | FileCheck %s --check-prefix=RELEASED --implicit-check-not=inline
; RELEASED: @__llvm_rpc_client =
; RUN: %variant(plain) | /bin/cat %S/Inputs/linked.ll - | %run(slip-release-runtime<linked;inline-device>) | FileCheck %s --check-prefix=INLINED --implicit-check-not=rpc_client
; INLINED: ; Function Attrs: alwaysinline
; RUN: %variant(remote) | /bin/cat %S/Inputs/linked.ll - | %run(slip-release-runtime<linked>) | FileCheck %s --check-prefix=RELEASED

@environment = weak_odr protected constant %environment { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } { i8 1, i8 1, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }
@__llvm_rpc_client = protected global i64 0
@llvm.used = appending global [1 x ptr] [ptr @__llvm_rpc_client], section "llvm.metadata"
declare void @elsewhere()

define void @kernel(i32 %n) "kernel" {
  call i32 @__kmpc_target_init(ptr @environment, ptr null)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0) ; unless few|conditional
; if few: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 %n, i32 -1, ptr @region, ptr null, ptr null, i64 0)
; if conditional: call void @__kmpc_parallel_51(ptr null, i32 0, i32 %n, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
; if remote: store i64 1, ptr @__llvm_rpc_client
  ret void
}

define internal void @region(ptr %gtid, ptr %tid) {
  %size = call i32 @omp_get_team_size(i32 1)
  store i32 %size, ptr @out
; if external|callback: call void @elsewhere()
  ret void
}

define i32 @visible() {
; if callback: call i32 @omp_get_team_size(i32 1)
  ret i32 0
}
