; The kernel has 5 instructions and its region 6.
; RUN: %nvptx %s > %t.ll
; RUN: %run(slip-lower-kernels<max-instructions=11>) %t.ll | FileCheck %s --check-prefix=LOWERED
; RUN: %unchanged(slip-lower-kernels<max-instructions=10>) && FileCheck %s --check-prefix=KEPT < %t.remarks
; LOWERED: 'kernel' runs without the OpenMP runtime
; KEPT: kernel 'kernel' keeps the OpenMP runtime because its size is past the analysis budget; split the kernel, or raise the 'max-instructions' parameter [OverBudget]

; Conversion leaves the regions where they are.
; RUN: %run(slip-convert-spmd<max-instructions=5>) %t.ll | FileCheck %s --check-prefix=CONVERTED
; RUN: %unchanged(slip-convert-spmd<max-instructions=4>) && FileCheck %s --check-prefix=GENERIC < %t.remarks
; CONVERTED: [ConvertedToSPMD]
; GENERIC: kernel 'kernel' stays in generic mode because its size is past the analysis budget; {{.*}} [OverBudget]

; RUN: %run(slip-remove-barriers<max-instructions=3>) %t.ll | FileCheck %s --check-prefix=REMOVED
; RUN: %unchanged(slip-remove-barriers<max-instructions=2>) && FileCheck %s --check-prefix=FENCED < %t.remarks
; REMOVED: [RemovedBarriers]
; FENCED: 'other' keeps its barriers because its size is past the analysis budget; {{.*}} [OverBudget]

; The pipeline hands its budget to all three.
; RUN: sed 's/^declare void @__kmpc_flush.*/define void @__kmpc_flush(ptr) { ret void }/' %t.ll \
; RUN:   | %run(slipstream<max-instructions=2>) | FileCheck %s --check-prefixes=KEPT,GENERIC,FENCED

; A helper with one call counts, and one with several does not.
; RUN: %variant(once) | %nvptx - | %run(slip-lower-kernels<max-instructions=13>) | FileCheck %s --check-prefix=KEPT
; RUN: %variant(twice) | %nvptx - | %run(slip-lower-kernels<max-instructions=13>) | FileCheck %s --check-prefix=LOWERED

@generic = weak_odr protected constant %environment { %configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

define void @kernel() "kernel" {
  call i32 @__kmpc_target_init(ptr @generic, ptr null)
  store i32 1, ptr @n
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  call void @__kmpc_target_deinit()
  ret void
}

define internal void @region(ptr, ptr) {
  %thread = call i32 @omp_get_thread_num()
  %value = load i32, ptr @n
  %sum = add i32 %thread, %value
  %slot = getelementptr i32, ptr @out, i32 %thread
  store i32 %sum, ptr %slot
  ; if once|twice: call void @helper()
  ; if twice: call void @helper()
  ret void
}

; if once|twice: define internal void @helper() {
; if once|twice:   load i32, ptr @n
; if once|twice:   ret void
; if once|twice: }

define void @other() "kernel" {
  fence seq_cst
  store i32 1, ptr @n
  ret void
}
