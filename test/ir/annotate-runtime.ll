; RUN: cat %S/Inputs/libomp.ll %s > %t.in
; RUN: %opt -passes=slip-annotate-runtime -S %t.in -o %t.ll && FileCheck %s < %t.ll
; RUN: %unchanged(slip-annotate-runtime)
; RUN: sed 's/"openmp"/"other"/' %t.in > %t.ll && %unchanged(slip-annotate-runtime)
; RUN: %opt -passes='default<O1>' -S %t.in | FileCheck %s --check-prefix=PIPELINE

; CHECK: declare i32 @omp_get_level() [[NOTHROW:#[0-9]+]]
; CHECK: declare void @omp_set_num_threads(i32) [[NOTHROW]]
; CHECK: declare void @omp_of_the_user(){{$}}
; CHECK: define weak i32 @omp_get_thread_num() {
; CHECK: attributes [[NOTHROW]] = { nounwind }
declare void @omp_of_the_user()

define weak i32 @omp_get_thread_num() {
  call void @omp_of_the_user()
  ret i32 0
}

; PIPELINE: call i32 @omp_get_level()
; PIPELINE-NOT: landingpad
define i32 @invoked() personality ptr @personality {
  %level = invoke i32 @omp_get_level() to label %done unwind label %pad
done:
  ret i32 %level
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @unknown()
  resume { ptr, i32 } %thrown
}
