; Valid IR that no front end emits, reduced from what slip-stress has found.
; RUN: cat %S/Inputs/libomp.ll %s | %opt -passes=slip-delete-regions -S | FileCheck %s

; A routine of a schedule that is given no slots writes none.
; CHECK-LABEL: define void @no_operands
; CHECK-NEXT: ret void
define void @no_operands() {
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 0, ptr @region)
  ret void
}

define internal void @region(ptr %gtid, ptr %tid) {
  call void @__kmpc_for_static_fini()
  ret void
}

declare void @__kmpc_for_static_fini()
