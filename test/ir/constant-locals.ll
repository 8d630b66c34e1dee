; RUN: %nvptx %s | %run(slip-move-constant-locals) | FileCheck %s
; RUN: %amdgpu %s | %run(slip-move-constant-locals) | FileCheck %s

; CHECK: @local = internal addrspace(1) global i32 poison, align 4
@local = internal addrspace(4) global i32 poison, align 4
; CHECK: @table = internal addrspace(4) global i32 7
@table = internal addrspace(4) global i32 7
; CHECK: @from_host = internal addrspace(4) externally_initialized global i32 undef
@from_host = internal addrspace(4) externally_initialized global i32 undef
; CHECK: @visible = addrspace(4) global i32 undef
@visible = addrspace(4) global i32 undef

; CHECK: store i32 1, ptr addrspacecast (ptr addrspace(1) @local to ptr)
define void @kernel() "kernel" {
  store i32 1, ptr addrspacecast (ptr addrspace(4) @local to ptr)
  ret void
}
