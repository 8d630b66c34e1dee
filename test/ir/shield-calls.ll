; In lowered code, a call that may write a global gets an opaque address for it.
; RUN: %nvptx %s | %opt -passes=slip-shield-calls,slip-shield-calls -S | FileCheck %s

; CHECK: @slipstream_zero = internal externally_initialized global i32 0
; CHECK: @llvm.compiler.used = {{.*}}@slipstream_zero
@table = constant i32 7

; CHECK-LABEL: define void @lowered(
; CHECK-NEXT: [[ZERO:%.+]] = load i32, ptr @slipstream_zero
; CHECK-NEXT: [[ADDRESS:%.+]] = getelementptr i8, ptr @out, i32 [[ZERO]]
; CHECK-NEXT: call void @fill(ptr [[ADDRESS]])
; CHECK-NEXT: call void @fill(ptr @table)
; CHECK-NEXT: call void @fill(ptr readonly @out)
; CHECK-NEXT: call void @fill(ptr %argument)
; CHECK-NEXT: call void @outside(ptr @out)
define void @lowered(ptr %argument) "slipstream-lowered" {
  call void @fill(ptr @out)
  call void @fill(ptr @table)
  call void @fill(ptr readonly @out)
  call void @fill(ptr %argument)
  call void @outside(ptr @out)
  ret void
}

; CHECK-LABEL: define void @kept(
; CHECK-NEXT: call void @fill(ptr @out)
define void @kept() {
  call void @fill(ptr @out)
  ret void
}

define void @fill(ptr %cells) {
  ret void
}

declare void @outside(ptr)
