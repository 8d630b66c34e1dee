; A rewrite is reported at the kernel. A refusal is reported at its cause, or at
; the kernel if the cause has no location.
; RUN: %nvptx %s | %opt -passes=slipstream %remarks -pass-remarks-output=%t.yaml -disable-output 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=YAML < %t.yaml

; CHECK: remark: a.cpp:3:9: kernel 'ns::bad:10' keeps the OpenMP runtime because it calls 'far', {{.*}} [ExternalCall]
; CHECK-NEXT: remark: a.cpp:20:0: kernel 'vague:20' keeps {{.*}} [ExternalCall]
; CHECK-NEXT: remark: a.cpp:30:0: kernel 'good:30' runs without the OpenMP runtime [Lowered]

; YAML: --- !Missed
; YAML-NEXT: Pass: slip-lower-kernels
; YAML-NEXT: Name: ExternalCall
; YAML-NEXT: DebugLoc: { File: a.cpp, Line: 3, Column: 9 }
; YAML-NEXT: Function: __omp_offloading_1_2__ZN2ns3badEi_l10
; YAML: - Kernel: 'ns::bad:10'
; YAML: - Reason: 'it calls ''far'', which is defined in another file'
; YAML: - Cure: define it in this file
; YAML: --- !Passed
; YAML-NEXT: Pass: slip-lower-kernels
; YAML-NEXT: Name: Lowered
; YAML-NEXT: DebugLoc: { File: a.cpp, Line: 30, Column: 0 }
; YAML: - Kernel: 'good:30'

declare void @far()

define void @helper() !dbg !3 {
  call void @far(), !dbg !DILocation(line: 3, column: 9, scope: !3)
  ret void
}

define void @__omp_offloading_1_2__ZN2ns3badEi_l10() "kernel" !dbg !4 {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @helper(), !dbg !DILocation(line: 11, column: 3, scope: !4)
  ret void
}

define void @__omp_offloading_1_2_vague_l20() "kernel" !dbg !5 {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @far()
  ret void
}

define void @__omp_offloading_1_2_good_l30() "kernel" !dbg !6 {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  ret void
}

!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "a.cpp", directory: "")
!2 = !DISubroutineType(types: !{})
!3 = distinct !DISubprogram(name: "helper", file: !1, line: 2, scopeLine: 2, type: !2, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "bad", file: !1, line: 10, scopeLine: 10, type: !2, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "vague", file: !1, line: 20, scopeLine: 20, type: !2, spFlags: DISPFlagDefinition, unit: !0)
!6 = distinct !DISubprogram(name: "good", file: !1, line: 30, scopeLine: 30, type: !2, spFlags: DISPFlagDefinition, unit: !0)
