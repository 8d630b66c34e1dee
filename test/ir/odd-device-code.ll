; Valid IR that no front end emits, reduced from what slip-stress has found.
; DEFINE: %{all} = timeout 60 %run(slipstream)
; LLVM 22 cannot read this one.
; RUN: %if llvm-19 %{ %variant(blank-note) | %nvptx - | %{all} | FileCheck %s --check-prefix=LOWERED %}
; LOWERED: runs without the OpenMP runtime

; RUN: %variant(cycle) | %nvptx - | timeout 60 %run(slip-remove-barriers) | FileCheck %s --check-prefix=FENCED
; FENCED: fence seq_cst

define void @kernel(ptr %launch) "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr %launch)
  br label %body
; if cycle: nowhere:
; if cycle:   %self = getelementptr i8, ptr %self, i64 8
; if cycle:   store i32 0, ptr %self
; if cycle:   br label %body
body:
  ; if cycle: fence seq_cst
  store i32 1, ptr @out
  call void @__kmpc_target_deinit()
  ret void
}

; if blank-note: !nvvm.annotations = !{!0}
; if blank-note: !0 = !{ptr @kernel, null, i32 1}
