; Only a kernel whose environment is a constant as the front end makes it is lowered.
; RUN: %nvptx %s > %t.ll
; RUN: %unchanged(slipstream) && FileCheck %s --implicit-check-not=remark: < %t.remarks

; CHECK: remark: {{.*}} 'converted' {{.*}} [UnfamiliarKernel]
; CHECK: remark: {{.*}} 'unknown_mode' {{.*}} [UnfamiliarKernel]
; CHECK: remark: {{.*}} 'mutable' {{.*}} [UnfamiliarKernel]
; CHECK: remark: {{.*}} 'replaceable' {{.*}} [UnfamiliarKernel]
; CHECK: remark: {{.*}} 'external' {{.*}} [UnfamiliarKernel]
; CHECK: remark: {{.*}} 'scalar' {{.*}} [UnfamiliarKernel]
; CHECK: remark: {{.*}} 'short' {{.*}} [UnfamiliarKernel]
; CHECK: remark: {{.*}} 'argument' {{.*}} [UnfamiliarKernel]

@converted.environment = constant { { i8, i8, i8, i32, i32 } } { { i8, i8, i8, i32, i32 } { i8 0, i8 1, i8 3, i32 1, i32 128 } }
define void @converted() "kernel" {
  call i32 @__kmpc_target_init(ptr @converted.environment, ptr null)
  ret void
}

@unknown_mode.environment = constant { { i8, i8, i8, i32, i32 } } { { i8, i8, i8, i32, i32 } { i8 0, i8 1, i8 77, i32 1, i32 128 } }
define void @unknown_mode() "kernel" {
  call i32 @__kmpc_target_init(ptr @unknown_mode.environment, ptr null)
  ret void
}

@mutable.environment = global { { i8, i8, i8, i32, i32 } } { { i8, i8, i8, i32, i32 } { i8 0, i8 1, i8 2, i32 1, i32 128 } }
define void @mutable() "kernel" {
  call i32 @__kmpc_target_init(ptr @mutable.environment, ptr null)
  ret void
}

@replaceable.environment = weak constant { { i8, i8, i8, i32, i32 } } { { i8, i8, i8, i32, i32 } { i8 0, i8 1, i8 2, i32 1, i32 128 } }
define void @replaceable() "kernel" {
  call i32 @__kmpc_target_init(ptr @replaceable.environment, ptr null)
  ret void
}

@external.environment = external constant %environment
define void @external() "kernel" {
  call i32 @__kmpc_target_init(ptr @external.environment, ptr null)
  ret void
}

@scalar.environment = constant i32 2
define void @scalar() "kernel" {
  call i32 @__kmpc_target_init(ptr @scalar.environment, ptr null)
  ret void
}

@short.environment = constant { { i8 } } zeroinitializer
define void @short() "kernel" {
  call i32 @__kmpc_target_init(ptr @short.environment, ptr null)
  ret void
}

define ptx_kernel void @argument(ptr %environment, ptr %launch) "kernel" {
  call i32 @__kmpc_target_init(ptr %environment, ptr %launch)
  call void @__kmpc_target_deinit()
  ret void
}
