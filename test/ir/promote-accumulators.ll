; A location that a loop stores at every trip is kept in a register.
; DEFINE: %{promote} = %opt -passes=slip-promote-accumulators -verify-each %remarks -S 2>&1
; RUN: %nvptx %s | %{promote} | FileCheck %s
; RUN: %amdgpu %s | %{promote} | FileCheck %s

; CHECK: kept 1 location(s) {{.*}} if a run-time check finds no overlap [PromotedAccumulators]
; A short loop goes to the original at once.
; CHECK: [[SHORT:%.+]] = icmp ule i32 {{%.+}}, 3
; CHECK-NEXT: br i1 [[SHORT]], label %[[FALLBACK:.+]], label
; CHECK: loop.fallback:
; CHECK: store float %new.fallback, ptr %c
; CHECK: br {{.*}} !llvm.loop [[ROLLED:![0-9]+]]
; The stride may have either sign.
; CHECK: call i64 @llvm.smin.i64
; CHECK: [[SPAN:%.+]] = call i64 @llvm.abs.i64
; CHECK: getelementptr i8, ptr %c, i64 3
; CHECK: [[BOUND:%.+]] = add i64 [[SPAN]], 7
; CHECK-NEXT: [[OVERLAP:%.+]] = icmp ult i64 {{%.+}}, [[BOUND]]
; CHECK-NEXT: br i1 [[OVERLAP]], label %[[FALLBACK]], label
; CHECK: [[FIRST:%.+]] = load float, ptr %c
; CHECK: {{^}}loop:
; CHECK-NEXT: [[SUM:%.+]] = phi float [ [[FIRST]], %{{.+}} ], [ %new, %latch ]
; CHECK-NOT: store
; CHECK: %new = fadd float [[SUM]], %x
; CHECK-NOT: store
; CHECK: br i1 %again
; CHECK: store float %new, ptr %c
; The path with no trips still has no store.
; CHECK-NOT: store
; CHECK: [[ROLLED]] = distinct !{[[ROLLED]], [[DISABLE:![0-9]+]]
; CHECK: [[DISABLE]] = !{!"llvm.loop.unroll.disable"}

; A second run changes nothing.
; DEFINE: %{stable} = %opt -passes=slip-promote-accumulators -S -o %t.once && opt -S < %t.once > %t.ll && %unchanged(slip-promote-accumulators)
; RUN: %nvptx %s | %{stable}
; RUN: %variant(nest) | %nvptx - | %{stable}

; RUN: %variant(apart) | %nvptx - | %{promote} | FileCheck %s --check-prefix=PROVED --implicit-check-not=fallback
; PROVED: kept 1 location(s) that the loop updates in registers [PromotedAccumulators]
; PROVED: br i1 %again
; PROVED: store float %new, ptr %c

; RUN: %variant(two) | %nvptx - | %{promote} | FileCheck %s --check-prefix=TWO
; TWO: kept 2 location(s)
; TWO-COUNT-3: icmp ult i64
; TWO: br i1 %again
; TWO-DAG: store float %new, ptr %c
; TWO-DAG: store float %x, ptr %d

; LLVM 22 casts each address to the global space.
; RUN: %variant(cast) | %nvptx - | %{promote} | FileCheck %s --check-prefix=CAST
; CAST: %cursor = phi ptr addrspace(1)

; Short loops get a copy of the whole nest, unless it has a barrier.
; RUN: %variant(nest) | %nvptx - | %{promote} | FileCheck %s --check-prefix=NEST
; NEST: outer.fallback:
; RUN: %variant(nest-barrier) | %nvptx - | %{promote} | FileCheck %s --check-prefix=SHARED --implicit-check-not=outer.fallback
; SHARED: icmp ule
; SHARED: loop.fallback:
; A length that may differ among lanes does not choose the arm.
; RUN: %variant(triangle) | %nvptx - | %{promote} | FileCheck %s --check-prefix=TRIANGLE --implicit-check-not='icmp ule'
; TRIANGLE: loop.fallback:
; TRIANGLE: llvm.loop.unroll.runtime.disable

; DEFINE: %{refused} = %nvptx - > %t.ll && %unchanged(slip-promote-accumulators) && count 0 < %t.remarks
; The function is not the plugin's, or not to be optimized:
; RUN: %variant(foreign) | %{refused}
; RUN: %variant(optnone) | %{refused}
; A trip may end without the store:
; RUN: %variant(conditional) | %{refused}
; RUN: %variant(early-exit) | %{refused}
; RUN: %variant(may-not-return) | %{refused}
; Something else may see the location, or tell another thread to look:
; RUN: %variant(volatile) | %{refused}
; RUN: %variant(atomic) | %{refused}
; RUN: %variant(fence) | %{refused}
; RUN: %variant(reading-call) | %{refused}
; RUN: %variant(convergent) | %{refused}
; RUN: %variant(other-type) | %{refused}
; RUN: %variant(part) | %{refused}
; The other addresses have no known bounds, or none to compare:
; RUN: %variant(wraps) | %{refused}
; RUN: %variant(indirect) | %{refused}
; RUN: %variant(quadratic) | %{refused}
; RUN: %variant(guarded-load) | %{refused}
; RUN: %variant(uncounted) | %{refused}
; RUN: %variant(other-space) | %{refused}
; The check would often fail, or not pay:
; RUN: %variant(same-array) | %{refused}
; RUN: %variant(short) | %{refused}
; RUN: %variant(table) | %{refused}

declare void @reads() nounwind willreturn memory(read)
declare void @spins() nounwind memory(none)
declare void @together() convergent nounwind willreturn memory(none)

define void @sum(ptr %a, ptr %d, ptr addrspace(1) %far, i32 %length, i32 %s,
                 i1 %flag, ptr
; if apart: noalias
                 %c)
  "slipstream-lowered" ; unless foreign
; if optnone: noinline optnone
{
entry:
  br label %outer

outer:
; if nest|nest-barrier|triangle|table: %i = phi i32 [ 0, %entry ], [ %i.next, %done ]
; if nest-barrier: call void @together()
  %n = add i32 %length, 0 ; unless short|triangle|table
; if short: %n = and i32 %length, 3
; if triangle: %n = add i32 %i, 0
; if table: %row = getelementptr i32, ptr %d, i32 %i
; if table: %n = load i32, ptr %row
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done

loop:
  %k = phi i32 [ 0, %outer ], [ %k.next, %latch ]
  %index = mul nsw i32 %k, %s ; unless wraps|indirect|quadratic
; if wraps: %index = mul i32 %k, %s
; if indirect: %index = load i32, ptr %d
; if quadratic: %index = mul nsw i32 %k, %k
  %wide = sext i32 %index to i64
  %from = getelementptr float, ptr %a, i64 %wide ; unless same-array
; if same-array: %from = getelementptr float, ptr %c, i64 %wide
  %x = load float, ptr %from ; unless cast
; if cast: %from.global = addrspacecast ptr %from to ptr addrspace(1)
; if cast: %x = load float, ptr addrspace(1) %from.global
  %old = load float, ptr %c ; unless cast
; if cast: %old = load float, ptr addrspace(1) %far
  %new = fadd float %old, %x
  store float %new, ptr %c ; unless conditional|cast
; if cast: store float %new, ptr addrspace(1) %far
; if two: store float %x, ptr %d
; if volatile: load volatile float, ptr %d
; if atomic: load atomic float, ptr %d monotonic, align 4
; if fence: fence release
; if reading-call: call void @reads()
; if may-not-return: call void @spins()
; if convergent: call void @together()
; if other-type: load i32, ptr %c
; if part: %half = getelementptr i8, ptr %c, i64 2
; if part: load i16, ptr %half
; if other-space: load float, ptr addrspace(1) %far
  br i1 %flag, label %sometimes, label %latch ; unless early-exit
; if early-exit: br i1 %flag, label %sometimes, label %done

sometimes:
; if conditional: store float %new, ptr %c
; if guarded-load: load float, ptr %d
  br label %latch

latch:
  %k.next = add nsw i32 %k, 1
  %again = icmp slt i32 %k.next, %n ; unless uncounted
; if uncounted: %again = fcmp one float %x, 0.0
  br i1 %again, label %loop, label %done

done:
; if nest|nest-barrier|triangle|table: %i.next = add nsw i32 %i, 1
; if nest|nest-barrier|triangle|table: %more = icmp slt i32 %i.next, %s
; if nest|nest-barrier|triangle|table: br i1 %more, label %outer, label %exit
; if nest|nest-barrier|triangle|table: exit:
  ret void
}
