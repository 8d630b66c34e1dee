; Valid IR that no front end emits, reduced from what slip-stress has found.
; DEFINE: %{all} = timeout 60 %run(slipstream)
; LLVM 22 cannot read this one.
; RUN: %if llvm-19 %{ %variant(blank-note) | %nvptx - | %{all} | FileCheck %s --check-prefix=LOWERED %}
; LOWERED: runs without the OpenMP runtime

; RUN: %variant(cycle) | %nvptx - | timeout 60 %run(slip-remove-barriers) | FileCheck %s --check-prefix=FENCED
; FENCED: fence seq_cst

; The runtime's call has no location to hand to the region that is inlined.
; RUN: %variant(no-location) | %nvptx - | %{all} | FileCheck %s --check-prefix=LOWERED

define void @kernel(ptr %launch) "kernel" { ; unless no-location
; if no-location: define void @kernel(ptr %launch) "kernel" !dbg !3 {
  call i32 @__kmpc_target_init(ptr @spmd, ptr %launch)
  ; if no-location: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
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

; if no-location: define internal void @region(ptr %gtid, ptr %tid) !dbg !4 {
; if no-location:   %thread = call i32 @omp_get_thread_num(), !dbg !DILocation(line: 2, scope: !4)
; if no-location:   store i32 %thread, ptr @n, !dbg !DILocation(line: 2, scope: !4)
; if no-location:   ret void
; if no-location: }
; if no-location: !llvm.dbg.cu = !{!1}
; if no-location: !1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: LineTablesOnly)
; if no-location: !2 = !DIFile(filename: "odd.c", directory: "/")
; if no-location: !3 = distinct !DISubprogram(name: "kernel", unit: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
; if no-location: !4 = distinct !DISubprogram(name: "region", unit: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)

; if blank-note: !nvvm.annotations = !{!0}
; if blank-note: !0 = !{ptr @kernel, null, i32 1}
