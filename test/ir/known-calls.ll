; RUN: %nvptx %s | %run(slip-resolve-calls,slip-internalize) | FileCheck %s
; RUN: %nvptx %s | %opt -passes=slip-resolve-calls,slip-internalize -S > %t.ll && %unchanged(slip-resolve-calls,slip-internalize)
; CHECK: 2 possible callees [ResolvedCall]
; CHECK: 'replaceable' cannot be analysed{{.*}} (OMP140) [NotInternalized]

; CHECK-LABEL: define void @kernel
; The test is of the function's own address, not its copy's.
; CHECK: icmp eq ptr %chosen, @{{first|second}}{{$}}
; CHECK-DAG: call void @first.internal()
; CHECK-DAG: call void @second.internal()
; CHECK: call void %partly()
; CHECK: call void %mistyped()
; CHECK: call void @replaceable()
; CHECK: call void @unoptimized()
define void @kernel(i1 %which, ptr %any) "kernel" {
  %chosen = select i1 %which, ptr @first, ptr @second
  call void %chosen()
  %partly = select i1 %which, ptr @first, ptr %any
  call void %partly()
  %mistyped = select i1 %which, ptr @first, ptr @with_result
  call void %mistyped()
  call void @replaceable()
  call void @unoptimized()
  ret void
}

; CHECK-LABEL: define void @first()
; CHECK-NEXT: call void @second()
; CHECK-LABEL: define internal void @first.internal()
; CHECK-NEXT: call void @second.internal()
define void @first() {
  call void @second()
  ret void
}

define void @second() { ret void }
define i32 @with_result() { ret i32 0 }
define weak void @replaceable() { ret void }
define void @unoptimized() noinline optnone { ret void }
