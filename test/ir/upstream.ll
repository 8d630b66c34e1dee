; On the host, the default pipelines run slip-merge-queries instead of upstream's passes.
; RUN: cat %S/Inputs/libomp.ll %s > %t.ll
; DEFINE: %{log} = %opt -debug-pass-manager -pass-remarks=slip -disable-output 2>&1
; DEFINE: %{skipped} = FileCheck %s --check-prefix=SKIPPED --implicit-check-not='Running pass: OpenMPOpt'
; DEFINE: %{kept} = FileCheck %s --check-prefix=KEPT
; RUN: %{log} %t.ll -passes='default<O1>' | %{skipped}
; RUN: %{log} %t.ll -passes='default<O3>' | %{skipped}
; RUN: %{log} %t.ll -passes='default<Oz>' | %{skipped}
; RUN: %{log} %t.ll -passes='lto-pre-link<O2>' | %{skipped}
; RUN: %{log} %t.ll -passes='thinlto-pre-link<O2>' | %{skipped}
; RUN: %{log} %t.ll -passes='lto<O1>' | %{skipped}
; RUN: %{log} %t.ll -passes='lto<O2>' | %{skipped}
; RUN: %{log} %t.ll -passes='thinlto<O2>' | %{skipped}
; SKIPPED: [MergedQuery]

; On a GPU, the general path takes their place.
; RUN: %nvptx | %{log} -passes='default<O2>' | FileCheck %s --check-prefix=GPU --implicit-check-not='Running pass: OpenMPOpt'
; RUN: %amdgpu | %{log} -passes='lto<O2>' | FileCheck %s --check-prefix=GPU --implicit-check-not='Running pass: OpenMPOpt'
; GPU: Running pass: slipstream::GeneralPathPass

; They run if asked for, and on a device that is no GPU.
; RUN: %{log} %t.ll -passes='default<O2>' -slipstream=upstream | %{kept}
; RUN: %{log} %t.ll -passes='default<O2>' -slipstream=O0 | %{kept}
; RUN: %{log} %t.ll -passes='slipstream,openmp-opt' | %{kept}
; RUN: %{log} %t.ll -passes='openmp-opt,thinlto<O2>' | %{kept}
; RUN: %{log} %t.ll -passes='default<O2>,cgscc(openmp-opt-cgscc)' | %{kept}
; RUN: %{log} %t.ll -passes='thinlto-pre-link<O2>,openmp-opt' | %{kept}
; RUN: %{log} %t.ll -passes='lto<O1>,openmp-opt' | %{kept}
; RUN: %nvptx | %{log} -passes='default<O2>' -slipstream=upstream | %{kept}
; RUN: %nvptx | sed 's/nvptx64-nvidia-cuda/x86_64-pc-linux-gnu/' | %{log} -passes='default<O2>' | %{kept}
; KEPT: Running pass: OpenMPOpt

; RUN: %{log} %t.ll -passes='default<O0>' | not grep MergedQuery

; The calls meet only after inlining, in a compile as in a link.
; RUN: %opt -passes='default<O2>' -S %t.ll | FileCheck %s
; RUN: %opt -passes='lto<O2>' -S %t.ll | FileCheck %s
; RUN: %opt -passes='thinlto<O2>' -S %t.ll | FileCheck %s
; CHECK: call i32 @omp_get_level
; CHECK-NOT: call i32 @omp_get_level

define internal i32 @helper() {
  %level = call i32 @omp_get_level()
  ret i32 %level
}

define i32 @twice() {
  call i32 @omp_get_level()
  %a = call i32 @omp_get_level()
  %b = call i32 @helper()
  %sum = add i32 %a, %b
  ret i32 %sum
}
