; On NVPTX a lowered kernel loses its bound if a block of that size always fits.
; LLVM 19 has bounds as annotations, and later releases read them as attributes.
; DEFINE: %{ptx} = %nvptx - | %opt -passes=slip-lower-kernels | llc -mcpu=sm_90 | FileCheck %s --implicit-check-not=.maxntid --check-prefix
; RUN: cat %s | %{ptx} UNBOUNDED
; RUN: %variant(large) | %{ptx} BOUNDED -DSIZE=257
; RUN: %variant(kept) | %{ptx} BOUNDED -DSIZE=256
; UNBOUNDED: .entry kernel
; BOUNDED: .entry kernel
; BOUNDED: .maxntid [[SIZE]]

; Under -g the front end puts the bounds on the kernel's body, where they do nothing.
; RUN: %variant(wrapped) | %{ptx} UNBOUNDED
; RUN: %variant(wrapped-large) | %{ptx} BOUNDED -DSIZE=257

; AMDGPU keeps a bound of any size, and a kernel's own comes first.
; RUN: %variant(wrapped) | %amdgpu - | %lower | FileCheck %s --check-prefix=AMDGPU -DSIZE=256
; RUN: %variant(own-bound) | %amdgpu - | %lower | FileCheck %s --check-prefix=AMDGPU -DSIZE=64
; AMDGPU: define {{.*}}void @kernel() [[ATTRIBUTES:#[0-9]+]]
; AMDGPU: attributes [[ATTRIBUTES]] = { "amdgpu-flat-work-group-size"="1,[[SIZE]]" "amdgpu-max-num-workgroups"="8,1,1"

@environment = constant %environment { %configuration { i8 0, i8 1, i8 2, i32 1,
  i32 256, ; unless large|wrapped-large
  ; if large|wrapped-large: i32 257,
  i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

define void @kernel() "kernel" { ; unless own-bound
; if own-bound: define void @kernel() "kernel" "amdgpu-flat-work-group-size"="1,64" {
; if wrapped|wrapped-large|own-bound:   call void @body()
; if wrapped|wrapped-large|own-bound:   ret void
; if wrapped|wrapped-large|own-bound: }
; if wrapped|wrapped-large|own-bound: define internal void @body() "amdgpu-flat-work-group-size"="1,256" "amdgpu-max-num-workgroups"="8,1,1" {
  call i32 @__kmpc_target_init(ptr @environment, ptr null)
  ; if kept: call void @external()
  ret void
}

declare void @external()

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @kernel, !"kernel", i32 1}
!1 = !{ptr @kernel, !"maxntidx", i32 256} ; unless large|wrapped|wrapped-large|own-bound
; if large: !1 = !{ptr @kernel, !"maxntidx", i32 257}
; if wrapped|own-bound: !1 = !{ptr @body, !"maxntidx", i32 256}
; if wrapped-large: !1 = !{ptr @body, !"maxntidx", i32 257}
