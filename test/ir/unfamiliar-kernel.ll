; A kernel whose environment is not a constant is left as it is.
; RUN: %nvptx %s > %t.ll
; RUN: %unchanged(slipstream<no-param-arguments>)
; RUN: %opt -passes='default<O2>' -S %t.ll | FileCheck %s
; CHECK: call i32 @__kmpc_target_init(ptr %environment, ptr %launch)

define ptx_kernel void @kernel(ptr %environment, ptr %launch) "kernel" {
  call i32 @__kmpc_target_init(ptr %environment, ptr %launch)
  call void @__kmpc_target_deinit()
  ret void
}
