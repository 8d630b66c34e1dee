; Locals that clang takes from the runtime move to the stack, up to a limit.
; RUN: %nvptx %s | %lower | FileCheck %s %no-runtime
; RUN: %nvptx %s > %t.ll
; RUN: %opt -passes='slip-lower-kernels<stack-limit=400>' %remarks -S %t.ll 2>&1 | FileCheck %s %no-runtime
; RUN: %unchanged(slip-lower-kernels<stack-limit=399>) && FileCheck %s --check-prefix=LARGE < %t.remarks
; LARGE: because 'region' has a local too large for the stack; shrink the local, or raise the 'stack-limit' parameter [LargeLocal]

; Relaxed atomics order nothing, so they cannot publish a local.
; RUN: %variant(relaxed) | %nvptx - | %lower | FileCheck %s %no-runtime

; CHECK: [Lowered]
; CHECK-LABEL: define void @kernel
; CHECK-DAG: [[ARRAY:%.+]] = alloca [400 x i8], align 32
; CHECK-DAG: [[SCALAR:%.+]] = alloca [4 x i8], align 16
; CHECK: call void @use(ptr [[ARRAY]], ptr [[SCALAR]])

; A local that is only freed takes no room, whatever its size.
; RUN: %variant(unused) | %nvptx - | %lower | FileCheck %s %no-runtime --implicit-check-not=900000

; These may, and another thread cannot reach a thread's stack.
; DEFINE: %{shared} = %nvptx - > %t.ll && %unchanged(slip-lower-kernels) && FileCheck %s --check-prefix=SHARED < %t.remarks
; RUN: %variant(barrier) | %{shared}
; RUN: %variant(flush) | %{shared}
; RUN: %variant(fence) | %{shared}
; RUN: %variant(release) | %{shared}
; RUN: %variant(volatile) | %{shared}
; RUN: %variant(asm) | %{shared}
; RUN: %variant(intrinsic) | %{shared}
; SHARED: because 'region' takes the address of a local, and the kernel's threads store pointers and synchronize, so they may share it; pass the local by value [SharedLocal]

define void @kernel() "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  ret void
}

define internal void @region(ptr %gtid, ptr %tid) {
  %scalar = call ptr @__kmpc_alloc_shared(i64 4)
  %array = call align 32 ptr @__kmpc_alloc_shared(i64 400)
  call void @use(ptr %array, ptr %scalar)
  ; if unused: %unused = call ptr @__kmpc_alloc_shared(i64 900000)
  ; if unused: call void @__kmpc_free_shared(ptr %unused, i64 900000)
  ; if barrier: call void @__kmpc_barrier(ptr null, i32 0)
  ; if flush: call void @__kmpc_flush(ptr null)
  call void @__kmpc_free_shared(ptr %array, i64 400)
  call void @__kmpc_free_shared(ptr %scalar, i64 4)
  ret void
}

define void @use(ptr %array, ptr %scalar) {
  store ptr %array, ptr @out
  ; if relaxed: atomicrmw add ptr @n, i32 1 monotonic
  ; if release: atomicrmw add ptr @n, i32 1 release
  ; if fence: fence seq_cst
  ; if volatile: store volatile i32 1, ptr @n
  ; if asm: call void asm sideeffect "membar.gl;", ""()
  ; if intrinsic: call void @llvm.nvvm.membar.gl()
  ret void
}
