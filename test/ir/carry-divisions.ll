; A 64-bit division of a loop's index is carried from trip to trip.
; DEFINE: %{carry} = %nvptx - | %opt -passes='function(slip-carry-divisions,dce,loop(print))' %remarks -disable-output 2>&1
; DEFINE: %{carried} = %{carry} | FileCheck %s
; RUN: cat %s | %{carried} -DCOUNT=1
; RUN: %variant(signed) | %{carried} -DCOUNT=1
; RUN: %variant(wide-divisor) | %{carried} -DCOUNT=1
; RUN: %variant(frozen) | %{carried} -DCOUNT=1
; `/` and `%` share their digits, also where `%` is spelled `x - x / d * d`.
; RUN: %variant(remainder) | %{carried} -DCOUNT=2
; RUN: %variant(spelled) | %{carried} -DCOUNT=1
; A start of any size is divided once, ahead of the loop.
; RUN: %variant(wide-start) | %{carried} -DCOUNT=1

; CHECK: replaced [[COUNT]] 64-bit division(s) {{.*}} [CarriedDivisions]
; CHECK: ; Loop:
; CHECK-NOT: {{(div|rem) i}}
; CHECK: udiv i32
; CHECK-NOT: {{(div|rem) i}}
; CHECK: store volatile i64 %quotient, ptr @out
; CHECK-NOT: {{(div|rem) i}}
; CHECK: ; Exit blocks

; The next level of a nest divides the remainder, in 32 bits if that fits.
; RUN: %variant(nest) | %{carry} | FileCheck %s --check-prefix=NEST --implicit-check-not='{{(div|rem) i64}}'
; NEST: replaced 2 64-bit
; NEST: ; Loop:
; NEST-COUNT-2: udiv i32
; RUN: %variant(wide-nest) | %{carry} | FileCheck %s --check-prefix=WIDE-NEST
; WIDE-NEST: replaced 1 64-bit
; WIDE-NEST: %middle = udiv i64

; DEFINE: %{refused} = %nvptx - > %t.ll && %unchanged(slip-carry-divisions) && count 0 < %t.remarks
; The function is not the plugin's, or not to be optimized:
; RUN: %variant(foreign) | %{refused}
; RUN: %variant(optnone) | %{refused}
; The index may wrap, or be negative for a signed division:
; RUN: %variant(wraps) | %{refused}
; RUN: %variant(negative) | %{refused}
; The step may not fit 31 bits, or it or the divisor changes:
; RUN: %variant(wide-step) | %{refused}
; RUN: %variant(varying-step) | %{refused}
; RUN: %variant(varying-divisor) | %{refused}
; Something else than the index is divided, or not in 64 bits:
; RUN: %variant(not-index) | %{refused}
; RUN: %variant(narrow) | %{refused}
; The digits are only put together again, which later passes see for themselves:
; RUN: %variant(cancelled) | %{refused}
; Only some trips divide:
; RUN: %variant(conditional) | %{refused}
; The loop has no preheader:
; RUN: %variant(guarded) | %{refused}

; The whole pipeline runs the pass, except for size or when told not to.
; RUN: %nvptx %s > %t.ll
; RUN: %opt -passes=slipstream %remarks -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=PIPELINE
; RUN: %unchanged(slipstream<Os>)
; RUN: %unchanged(slipstream<Oz>)
; RUN: %unchanged(slipstream<no-carry-divisions>)
; PIPELINE: [CarriedDivisions]

; RUN: %nvptx %s | %opt -passes=slip-carry-divisions -S -o %t.ll
; RUN: %unchanged(slip-carry-divisions)

define void @kernel(i32 %thread, i64 %threads, i32 %size, i32 %inner, i64 %wide, i64 %end, i1 %flag) #0 {
entry:
  %start = zext i32 %thread to i64 ; unless negative|wide-start
  ; if wide-start: %start = freeze i64 %wide
  ; if negative: %start = sext i32 %thread to i64
  %step = and i64 %threads, 2147483647 ; unless wide-step|varying-step
  ; if wide-step: %step = and i64 %threads, 4294967295
  %d = zext i32 %size to i64 ; unless signed|wide-divisor|wide-nest|varying-divisor
  ; if signed: %d = sext i32 %size to i64
  ; if wide-divisor|wide-nest: %d = freeze i64 %wide
  ; if nest|wide-nest: %e = zext i32 %inner to i64
  br label %head ; unless guarded
  ; if guarded: br i1 %flag, label %head, label %exit
head:
  %i = phi i64 [ %start, %entry ], [ %next, %latch ]
  ; if varying-step|varying-divisor|not-index: %loaded = load volatile i32, ptr @n
  ; if varying-step: %half = lshr i32 %loaded, 1
  ; if varying-step: %step = zext i32 %half to i64
  ; if varying-divisor: %d = zext i32 %loaded to i64
  ; if not-index: %x = sext i32 %loaded to i64
  ; if frozen: %x = freeze i64 %i
  br label %body ; unless conditional
  ; if conditional: br i1 %flag, label %body, label %latch
body:
  %q = udiv i64 %i, %d ; unless signed|negative|frozen|not-index|narrow
  ; if signed|negative: %q = sdiv i64 %i, %d
  ; if frozen|not-index: %q = udiv i64 %x, %d
  ; if narrow: %low = trunc i64 %i to i32
  ; if narrow: %low.q = udiv i32 %low, %size
  ; if narrow: %q = zext i32 %low.q to i64
  store volatile i64 %q, ptr @out ; unless cancelled
  ; if remainder|cancelled: %r = urem i64 %i, %d
  ; if spelled|nest|wide-nest|cancelled: %product = mul i64 %q, %d
  ; if cancelled: %whole = add i64 %product, %r
  ; if cancelled: store volatile i64 %whole, ptr @out
  ; if spelled|nest|wide-nest: %r = sub i64 %i, %product
  ; if remainder|spelled: store volatile i64 %r, ptr @n
  ; if nest|wide-nest: %middle = udiv i64 %r, %e
  ; if nest|wide-nest: store volatile i64 %middle, ptr @n
  br label %latch
latch:
  %next = add nuw nsw i64 %i, %step ; unless wraps
  ; if wraps: %next = add i64 %i, %step
  %more = icmp ult i64 %next, %end
  br i1 %more, label %head, label %exit
exit:
  ret void
}

attributes #0 = { "kernel" "slipstream-lowered" } ; unless foreign|optnone
; if foreign: attributes #0 = { "kernel" }
; if optnone: attributes #0 = { noinline optnone "kernel" "slipstream-lowered" }
