; Each variant adds one obstacle to a kernel that is lowered without it. The
; remark names the reason and the cure, and the module stays as it was.
; RUN: %nvptx %s | %lower | FileCheck %s --check-prefix=LOWERED %no-runtime
; RUN: %variant(library) | %nvptx - | %lower | FileCheck %s --check-prefix=LOWERED %no-runtime
; LOWERED: [Lowered]

; DEFINE: %{refused} = %nvptx - > %t.ll && %unchanged(slip-lower-kernels) && FileCheck %s --input-file=%t.remarks --implicit-check-not=remark: --check-prefix

; RUN: %variant(critical) | %{refused} USES -DWHAT=critical
; RUN: %variant(task) | %{refused} USES -DWHAT=task
; RUN: %variant(cancel) | %{refused} USES -DWHAT=cancel
; RUN: %variant(ordered) | %{refused} USES -DWHAT=ordered
; RUN: %variant(lock) | %{refused} USES -DWHAT=omp_set_lock
; USES: remark: {{.*}} because it uses '[[WHAT]]'; move that out of the kernel, {{.*}} [UnsupportedConstruct]

; RUN: %variant(external) | %{refused} EXTERNAL
; EXTERNAL: remark: {{.*}} because it calls 'far(int)', which is defined in another file; {{.*}}-foffload-lto{{.*}} [ExternalCall]

; RUN: %variant(weak) | %{refused} WEAK
; WEAK: remark: {{.*}} because it calls 'weak', which the linker may replace; remove the 'weak' attribute [ReplaceableCall]

; RUN: %variant(indirect) | %{refused} INDIRECT
; RUN: %variant(wrong-type) | %{refused} INDIRECT
; RUN: %variant(weak-alias) | %{refused} INDIRECT
; INDIRECT: remark: {{.*}} because it makes an indirect or virtual call; call the function directly, {{.*}} [IndirectCall]

; RUN: %variant(optnone) | %{refused} OPTNONE -DWHAT=slow
; RUN: %variant(naked) | %{refused} OPTNONE -DWHAT=naked
; RUN: %variant(optnone-kernel) | %{refused} OPTNONE -DWHAT=kernel
; OPTNONE: remark: {{.*}} because '[[WHAT]]' is not to be optimized; remove the 'optnone' {{.*}} [OptNone]

; RUN: %variant(syncthreads) | %{refused} HARDWARE
; RUN: %variant(s-barrier) | %{refused} HARDWARE
; HARDWARE: remark: {{.*}} because it calls 'llvm.{{nvvm.bar.*|amdgcn.s.barrier}}' to synchronize threads; use '#pragma omp barrier' {{.*}} [HardwareBarrier]

; RUN: %variant(vla) | %{refused} VLA
; VLA: remark: {{.*}} because 'helper' has a local of variable size; give the array a constant size [VariableSizeLocal]

; RUN: %variant(large) | %{refused} LARGE
; LARGE: remark: {{.*}} because 'helper' has a local too large for the stack; {{.*}} [LargeLocal]

; RUN: %variant(recursive) | %{refused} RECURSIVE
; RECURSIVE: remark: {{.*}} because 'helper' is recursive and {{.*}}; turn the recursion into a loop [RecursiveLocal]

; The kernel starts the runtime never or twice:
; RUN: %variant(no-init) | %{refused} UNFAMILIAR
; RUN: %variant(two-inits) | %{refused} UNFAMILIAR
; It has a barrier outside a region, or `distribute` inside one:
; RUN: %variant(stray-barrier) | %{refused} UNFAMILIAR
; RUN: %variant(inner-distribute) | %{refused} UNFAMILIAR
; A recursive function starts a region:
; RUN: %variant(recursive-outline) | %{refused} UNFAMILIAR
; A call cannot be redirected:
; RUN: %variant(musttail) | %{refused} UNFAMILIAR
; A routine of the runtime has been inlined:
; RUN: %variant(state) | %{refused} UNFAMILIAR
; UNFAMILIAR: remark: {{.*}} because its code is not in a form that the plugin knows; compile its source with the plugin [UnfamiliarKernel]

; A call to the runtime is of a form that no front end emits.
; RUN: %variant(wrong-signature) | %{refused} USES -DWHAT=omp_get_team_num
; RUN: %variant(unknown-region) | %{refused} USES -DWHAT=__kmpc_parallel_51
; RUN: %variant(capture-count) | %{refused} USES -DWHAT=__kmpc_parallel_51
; RUN: %variant(narrow-capture) | %{refused} USES -DWHAT=__kmpc_parallel_51
; RUN: %variant(strict) | %{refused} USES -DWHAT=__kmpc_parallel_60
; RUN: %variant(unknown-schedule) | %{refused} USES -DWHAT=__kmpc_for_static_init_4
; RUN: %variant(increment) | %{refused} USES -DWHAT=__kmpc_for_static_init_4

define void @kernel() "kernel" { ; unless optnone-kernel
; if optnone-kernel: define void @kernel() noinline optnone "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null) ; unless no-init
  ; if two-inits: call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  ; if stray-barrier: call void @__kmpc_barrier(ptr null, i32 0)
  ; if recursive-outline: call void @outline()
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  ret void
}

; if recursive-outline: define void @outline() {
; if recursive-outline:   call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
; if recursive-outline:   call void @outline()
; if recursive-outline:   ret void
; if recursive-outline: }

define internal void @region(ptr %gtid, ptr %tid) {
  %p = load ptr, ptr @out
  %n = load i64, ptr @n
  call void @helper(ptr %p, i64 %n)
  ret void
}

define internal void @helper(ptr %p, i64 %n) {
  ; if library: call double @sin(double 1.0)
  ; if library: call double @__nv_cos(double 1.0)
  ; if library: call ptr @malloc(i64 %n)
  ; if critical: call void @__kmpc_critical(ptr null, i32 0, ptr %p)
  ; if task: call i32 @__kmpc_omp_taskwait(ptr null, i32 0)
  ; if cancel: call i32 @__kmpc_cancel(ptr null, i32 0, i32 1)
  ; if ordered: call void @__kmpc_dispatch_init_4(ptr null, i32 0, i32 66, i32 0, i32 9, i32 1, i32 1)
  ; if lock: call void @omp_set_lock(ptr %p)
  ; if external: call void @_Z3fari(i32 0)
  ; if weak: call void @weak()
  ; if indirect: call void %p()
  ; if wrong-type: call void @leaf(i32 0)
  ; if weak-alias: call void @alias(ptr %p, i64 %n)
  ; if optnone: call void @slow()
  ; if naked: call void @naked()
  ; if syncthreads: call void @llvm.nvvm.barrier0()
  ; if s-barrier: call void @llvm.amdgcn.s.barrier()
  ; if vla: %local = call ptr @__kmpc_alloc_shared(i64 %n)
  ; if large: %local = call ptr @__kmpc_alloc_shared(i64 1000000)
  ; if recursive: %local = call ptr @__kmpc_alloc_shared(i64 4)
  ; if vla|large|recursive: store i8 0, ptr %local
  ; if recursive: call void @helper(ptr %p, i64 %n)
  ; if inner-distribute: call void @__kmpc_distribute_static_init_4(ptr null, i32 0, i32 92, ptr %p, ptr %p, ptr %p, ptr %p, i32 1, i32 1)
  ; if state: load i32, ptr addrspacecast (ptr addrspace(3) @IsSPMDMode to ptr)
  ; if wrong-signature: call i64 @omp_get_team_num()
  ; if unknown-region: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr %p, ptr null, ptr null, i64 0)
  ; if capture-count: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr %p, i64 1)
  ; if narrow-capture: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @narrow, ptr null, ptr %p, i64 1)
  ; if strict: call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 4, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 1)
  ; if unknown-schedule: call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 1, ptr %p, ptr %p, ptr %p, ptr %p, i32 1, i32 1)
  ; if increment: call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %p, ptr %p, ptr %p, ptr %p, i32 2, i32 1)
  ; if musttail: musttail call void @leaf(ptr %p, i64 %n)
  ret void
}

@IsSPMDMode = external addrspace(3) global i32
@alias = weak alias void (ptr, i64), ptr @leaf

define void @leaf(ptr %p, i64 %n) { ret void }
define void @narrow(ptr %gtid, ptr %tid, i32 %capture) { ret void }
define weak void @weak() { ret void }
define void @slow() noinline optnone { ret void }
define void @naked() naked { unreachable }

declare double @sin(double)
declare double @__nv_cos(double)
declare ptr @malloc(i64)
declare void @_Z3fari(i32)
declare void @__kmpc_critical(ptr, i32, ptr)
declare i32 @__kmpc_omp_taskwait(ptr, i32)
declare i32 @__kmpc_cancel(ptr, i32, i32)
declare void @omp_set_lock(ptr)
declare i64 @omp_get_team_num()
declare void @llvm.nvvm.barrier0()
