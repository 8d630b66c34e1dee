; Once its divisions are carried, an index that only ends the loop gives way to
; a count of what is left.
; DEFINE: %{carry} = %nvptx - | %opt -passes=slip-carry-divisions %remarks -S 2>&1 | FileCheck %s --check-prefixes
; RUN: cat %s | %{carry} CHECK,DOWN --implicit-check-not='%i ='
; RUN: %variant(second-test) | %{carry} CHECK,DOWN --implicit-check-not='%i ='
; CHECK: [CarriedDivisions]
; DOWN: [[ALL:%.+]] = call i64 @llvm.usub.sat.i64(i64 %end, i64 %start)
; DOWN: [[LEFT:%.+]] = phi i64 [ [[ALL]], %entry ], [ [[REST:%.+]], %head ]
; DOWN-DAG: [[REST]] = sub i64 [[LEFT]], %step
; DOWN-DAG: [[MORE:%.+]] = icmp ugt i64 [[LEFT]], %step
; DOWN: {{br|and}} i1 [[MORE]],

; The index or its next value has another use:
; RUN: %variant(used) | %{carry} CHECK,UP
; RUN: %variant(next-used) | %{carry} CHECK,UP
; The end moves, or the test is of another kind:
; RUN: %variant(moving-end) | %{carry} CHECK,UP
; RUN: %variant(inclusive) | %{carry} CHECK,UP
; RUN: %variant(signed) | %{carry} CHECK,UP
; RUN: %variant(inverted) | %{carry} CHECK,UP
; UP-NOT: usub.sat
; UP: %i = phi i64
; UP: %more = icmp {{[a-z]+}} i64 %next,

define void @kernel(i32 %thread, i64 %threads, i32 %size, i64 %end, i1 %flag) "kernel" "slipstream-lowered" {
entry:
  %start = zext i32 %thread to i64
  %step = and i64 %threads, 2147483647
  %d = zext i32 %size to i64
  br label %head
head:
  %i = phi i64 [ %start, %entry ], [ %next, %head ]
  %q = udiv i64 %i, %d
  store volatile i64 %q, ptr @out
  %next = add nuw nsw i64 %i, %step
  ; if used: store volatile i64 %i, ptr @n
  ; if next-used: store volatile i64 %next, ptr @n
  %more = icmp ult i64 %next, %end ; unless moving-end|inclusive|signed
  ; if moving-end: %loaded = load volatile i64, ptr @n
  ; if moving-end: %more = icmp ult i64 %next, %loaded
  ; if inclusive: %more = icmp ule i64 %next, %end
  ; if signed: %more = icmp slt i64 %next, %end
  br i1 %more, label %head, label %exit ; unless second-test|inverted
  ; if second-test: %both = and i1 %more, %flag
  ; if second-test: br i1 %both, label %head, label %exit
  ; if inverted: br i1 %more, label %exit, label %head
exit:
  ret void
}
