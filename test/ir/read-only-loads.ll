; A load from memory that no thread of the launch writes is marked.
; DEFINE: %{mark} = %opt -passes=slip-read-only-loads %remarks -S 2>&1 | FileCheck %s
; Nothing is written, or only other objects or types are:
; RUN: %nvptx %s | %{mark}
; RUN: %amdgpu %s | %{mark}
; RUN: %variant(type) | %nvptx - | %{mark}
; RUN: %variant(restrict) | %nvptx - | %{mark}
; RUN: %variant(variables) | %nvptx - | %{mark}
; RUN: %variant(locals) | %nvptx - | %{mark}
; These hide no write:
; RUN: %variant(restrict-barrier) | %nvptx - | %{mark}
; RUN: %variant(restrict-atomic) | %nvptx - | %{mark}
; RUN: %variant(restrict-fill) | %nvptx - | %{mark}
; RUN: %variant(reading-call) | %nvptx - | %{mark}
; CHECK: marked 1 load(s) of kernel 'kernel' as read-only [ReadOnlyLoads]
; CHECK: %x = load float, {{.*}} !invariant.load

; A second run changes nothing.
; RUN: %nvptx %s | %opt -passes=slip-read-only-loads -S | opt -S > %t.ll && %unchanged(slip-read-only-loads) && count 0 < %t.remarks

; DEFINE: %{refused} = %nvptx - > %t.ll && %unchanged(slip-read-only-loads) && count 0 < %t.remarks
; The function is not the plugin's, not a whole kernel, or not to be optimized:
; RUN: %variant(foreign) | %{refused}
; RUN: %variant(helper) | %{refused}
; RUN: %variant(optnone) | %{refused}
; A write may overlap:
; RUN: %variant(same-type) | %{refused}
; RUN: %variant(mapped-variable) | %{refused}
; RUN: %variant(atomic) | %{refused}
; RUN: %variant(swap) | %{refused}
; RUN: %variant(fill) | %{refused}
; RUN: %variant(unknown-call) | %{refused}
; It cannot in this thread, but can in another:
; RUN: %variant(neighbour) | %{refused}
; RUN: %variant(scopes) | %{refused}
; RUN: %variant(opposite) | %{refused}
; The memory may change its type at a barrier:
; RUN: %variant(type-barrier) | %{refused}
; The kernel may be told of a write from outside the launch:
; RUN: %variant(fence) | %{refused}
; RUN: %variant(flush) | %{refused}
; RUN: %variant(acquire) | %{refused}
; RUN: %variant(volatile) | %{refused}
; RUN: %variant(restrict-waiting-call) | %{refused}
; The load is atomic, or of a team's memory:
; RUN: %variant(relaxed) | %{refused}
; RUN: %variant(from-shared) | %{refused}

@one = global [8 x float] zeroinitializer
@other = global [8 x float] zeroinitializer
@tile = internal addrspace(3) global float undef

declare void @reads() memory(read)
declare void @unknown()
declare void @waits(ptr) memory(argmem: readwrite)
declare void @llvm.nvvm.bar.warp.sync(i32)

define void @kernel(i64 %i, i1 %odd, ptr %a, ptr
; if restrict|restrict-barrier|restrict-atomic|restrict-fill|restrict-waiting-call|opposite: noalias
                    %b)
  "kernel" ; unless helper
  "slipstream-lowered" ; unless foreign
; if optnone: noinline optnone
{
; if locals: %slot = alloca float
  %from = getelementptr float, ptr %a, i64 %i ; unless variables|opposite|from-shared
; if variables: %from = getelementptr float, ptr @one, i64 %i
; if opposite: %from = select i1 %odd, ptr %a, ptr %b
; if from-shared: %from = addrspacecast ptr addrspace(3) @tile to ptr
  %x = load float, ptr %from, !tbaa !100, !alias.scope !110 ; unless relaxed
; if relaxed: %x = load atomic float, ptr %from monotonic, align 4

; if restrict-barrier|type-barrier: call void @llvm.nvvm.bar.warp.sync(i32 -1)
; if type|type-barrier: store i32 0, ptr %b, !tbaa !101
; if same-type|restrict|restrict-barrier: store float %x, ptr %b, !tbaa !100
; if variables|mapped-variable: store float %x, ptr @other, !tbaa !100
; if locals: store float %x, ptr %slot
; if locals: store float %x, ptr addrspace(3) @tile
; if atomic|restrict-atomic: atomicrmw add ptr %b, i32 1 monotonic
; if swap: cmpxchg ptr %b, i32 0, i32 1 monotonic monotonic
; if fill|restrict-fill: call void @llvm.memset.p0.i64(ptr %b, i8 0, i64 %i, i1 false)
; if reading-call: call void @reads()
; if unknown-call: call void @unknown()
; if restrict-waiting-call: call void @waits(ptr %b)
; if neighbour: %to = getelementptr float, ptr %from, i64 1
; if opposite: %to = select i1 %odd, ptr %b, ptr %a
; if neighbour|opposite: store float %x, ptr %to
; if scopes: store float %x, ptr %b, !noalias !110
; if fence: fence seq_cst
; if flush: call void @llvm.nvvm.membar.gl()
; if acquire: load atomic i32, ptr %b acquire, align 4
; if volatile: load volatile i32, ptr %b
  ret void
}

!100 = !{!102, !102, i64 0}
!101 = !{!103, !103, i64 0}
!102 = !{!"float", !104, i64 0}
!103 = !{!"int", !104, i64 0}
!104 = !{!"root"}
!110 = !{!111}
!111 = distinct !{!111, !112}
!112 = distinct !{!112}
