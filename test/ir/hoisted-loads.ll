; A load that a loop repeats after each store moves ahead of it, behind a check.
; promote-accumulators.ll tests the limits of the check itself.
; DEFINE: %{hoist} = %opt -passes=slip-read-only-loads %remarks -S 2>&1
; RUN: %nvptx %s | %{hoist} | FileCheck %s --implicit-check-not=invariant.load
; RUN: %amdgpu %s | %{hoist} | FileCheck %s --implicit-check-not=invariant.load
; RUN: %variant(twice) | %nvptx - | %{hoist} | FileCheck %s

; CHECK: read 1 location(s) once instead of at every trip, {{.*}} [HoistedLoads]
; CHECK: [[SHORT:%.+]] = icmp ule i32 {{%.+}}, 7
; CHECK-NEXT: br i1 [[SHORT]], label %[[FALLBACK:.+]], label
; CHECK: loop.fallback:
; CHECK: %x.fallback = load float, ptr %a
; CHECK: getelementptr i8, ptr %a, i64 3
; CHECK: [[OVERLAP:%.+]] = icmp ult i64
; CHECK-NEXT: br i1 [[OVERLAP]], label %[[FALLBACK]], label
; CHECK: %x = load float, ptr %a
; CHECK: {{^}}loop:
; CHECK-NOT: load float
; CHECK: store float %x
; CHECK-NOT: load float
; CHECK: br i1 %again

; A second run changes nothing, though the first makes another address invariant.
; RUN: %variant(chain) | %nvptx - | %opt -passes=slip-read-only-loads -S | opt -S > %t.ll && %unchanged(slip-read-only-loads)

; DEFINE: %{refused} = %nvptx - > %t.ll && %unchanged(slip-read-only-loads) && count 0 < %t.remarks
; A trip may not make the load, which could then fault:
; RUN: %variant(conditional) | %{refused}
; The loop does write it, or may be told that another thread has:
; RUN: %variant(written) | %{refused}
; RUN: %variant(fence) | %{refused}
; The stores have no known bounds:
; RUN: %variant(scattered) | %{refused}
; LICM needs no help:
; RUN: %variant(apart) | %{refused}
; The check would not pay, or take a division as in a grid-stride loop:
; RUN: %variant(short) | %{refused}
; RUN: %variant(busy) | %{refused}
; RUN: %variant(triangle) | %{refused}
; RUN: %variant(grid-stride) | %{refused}

define void @fill(i32 %length, i32 %s, i1 %flag, ptr %d, ptr %a, ptr
; if apart: noalias
                  %c) "slipstream-lowered" mustprogress {
entry:
  br label %outer

outer:
; if triangle: %n = phi i32 [ 0, %entry ], [ %n.next, %done ]
  %n = add i32 %length, 0 ; unless short|triangle
; if short: %n = and i32 %length, 3
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done

loop:
  %k = phi i32 [ 0, %outer ], [ %k.next, %latch ]
  %x = load float, ptr %a ; unless conditional
; if conditional: %x = sitofp i32 %k to float
; if chain: %row = load ptr, ptr %d
; if chain: load float, ptr %row
  %wide = sext i32 %k to i64 ; unless scattered
; if scattered: %wide = fptosi float %x to i64
  %to = getelementptr float, ptr %c, i64 %wide
  store float %x, ptr %to
; if busy: load i8, ptr %to
; if busy: load i16, ptr %to
; if twice: load float, ptr %a
; if written: store float 0.0, ptr %a
; if fence: fence acquire
  br i1 %flag, label %sometimes, label %latch

sometimes:
; if conditional: load float, ptr %a
  br label %latch

latch:
  %k.next = add nsw i32 %k, 1 ; unless grid-stride
; if grid-stride: %k.next = add nsw i32 %k, %s
  %again = icmp slt i32 %k.next, %n
  br i1 %again, label %loop, label %done

done:
; if triangle: %n.next = add nsw i32 %n, 1
; if triangle: br i1 %flag, label %outer, label %exit
; if triangle: exit:
  ret void
}
