; A lowered kernel gets an entry that reads objects and invariants from slots.
; DEFINE: %{pack} = %opt -passes=slip-pack-arguments %remarks -S 2>&1
; RUN: %nvptx %s | %{pack} | FileCheck %s

; CHECK: @kernel_args1_[[HASH:[0-9a-f]+]]_kernel_environment = weak_odr protected constant
; CHECK: @__slipstream_summary_{{.*}}kernel_args1_[[HASH]]
; CHECK: define weak_odr protected void @kernel(ptr %dyn_ptr, i64 %n, i64 %unused, ptr {{.*}} %object, ptr %out)
; CHECK: udiv i32
; Each narrow slot is two parameters.
; CHECK: define weak_odr protected ptx_kernel void @kernel_args1_[[HASH]](ptr %dyn_ptr, ptr %out, ptr %mapped, {{(i64 %value[0-9]*, |i32 %value[0-9]*, i32 %padding[0-9]*, )+}}ptr %value{{[0-9]*}})
; CHECK-NOT: {{udiv|memcpy|alloca}}
; CHECK: icmp eq ptr %mapped, null
; CHECK-NOT: {{udiv|memcpy}}
; CHECK: mul nuw i64
; CHECK-NEXT: add nuw i64
; CHECK-NEXT: lshr i64
; CHECK-NOT: udiv

; RUN: %nvptx %s | %opt -passes=slip-pack-arguments -S | opt -S > %t.ll && %unchanged(slip-pack-arguments)

; An object that is indexed at run time is read in place.
; RUN: %variant(indexed) | %nvptx - | %{pack} | FileCheck %s --check-prefix=BYVAL
; RUN: %variant(indexed) | sed 's/void @kernel/amdgpu_kernel &/' | %amdgpu - | %{pack} | FileCheck %s --check-prefix=BYREF
; BYVAL: @kernel_args1_{{.*}}(ptr %dyn_ptr, ptr %out, ptr byval([2 x i64]) align 8 %object
; BYREF: amdgpu_kernel void @kernel_args1_{{.*}} ptr addrspace(4) byref([2 x i64]) align 8 %object

; Locals stay in the first block, wherever they stand in it.
; RUN: %variant(late-local) | %nvptx - | %{pack} | FileCheck %s --check-prefix=LOCAL
; LOCAL: define {{.*}} @kernel_args1_
; LOCAL-NEXT: %late = alloca

; The object stays a pointer, though the division still gets its entry.
; DEFINE: %{pointer} = %nvptx - | %{pack} | FileCheck %s --check-prefix=POINTER
; RUN: %variant(written) | %{pointer}
; RUN: %variant(copy-written) | %{pointer}
; RUN: %variant(escapes) | %{pointer}
; RUN: %variant(volatile) | %{pointer}
; RUN: %variant(beyond) | %{pointer}
; RUN: sed 's/dereferenceable(16)/dereferenceable(1032)/' %s | %{pointer}
; POINTER: define {{.*}} @kernel_args1_{{.*}}(ptr %dyn_ptr, ptr dereferenceable({{[0-9]+}}) %object, ptr %out,

; No entry at all.
; DEFINE: %{none} = %nvptx - > %t.ll && %unchanged(slip-pack-arguments)
; RUN: sed 's/"slipstream-lowered"//' %s | %{none}
; RUN: sed 's/^@kernel_kernel/@other_kernel/' %s | %{none}
; RUN: sed 's/i64 %unused/i32 %unused/' %s | %{none}
; RUN: sed 's/void @kernel/i8 @kernel/; s/ret void/ret i8 0/' %s | %{none}
; RUN: %if llvm-19 %{ %variant(bounded) | %{none} %}
; RUN: %variant(runtime-parameter) | %{none}

; RUN: awk '/^  ret void/ { for (i = 0; i < 2000; ++i) print "store volatile i8 0, ptr %out" } 1' %s \
; RUN:   | %nvptx - | %{pack} | FileCheck %s --check-prefix=LARGE --implicit-check-not=_args1
; LARGE: a second copy of it would slow the build; {{.*}} [EntryTooLarge]

@kernel_kernel_environment = weak_odr protected constant { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } }
    { { i8, i8, i8, i32, i32, i32, i32, i32, i32 } { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }

define weak_odr protected void @kernel(ptr %dyn_ptr, i64 %n, i64 %unused, ptr "slipstream-copied" dereferenceable(16) %object, ptr %out) "kernel" "slipstream-lowered" {
  %slot = alloca { ptr, i32 }, addrspace(5)
  %copy = addrspacecast ptr addrspace(5) %slot to ptr
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %object, i64 16, i1 false)
  %source = load ptr, ptr %copy
  %x = load i32, ptr %source
  %narrow = trunc i64 %n to i32
  %divisor = add i32 %narrow, -2
  %quotient = udiv i32 %x, %divisor
  store i32 %quotient, ptr %out
  ; if indexed: %element = getelementptr i8, ptr %copy, i32 %x
  ; if beyond: %element = getelementptr i8, ptr %copy, i32 16
  ; if indexed|beyond: %byte = load i8, ptr %element
  ; if volatile: %byte = load volatile i8, ptr %object
  ; if indexed|beyond|volatile: store i8 %byte, ptr %source
  ; if late-local: %late = alloca i8
  ; if late-local: store volatile i8 0, ptr %late
  ; if written: store i8 0, ptr %object
  ; if copy-written: store i8 0, ptr %copy
  ; if escapes: store ptr %copy, ptr %source
  ; if runtime-parameter: store i8 0, ptr %dyn_ptr
  ret void
}

; if bounded: !nvvm.annotations = !{!90}
; if bounded: !90 = !{ptr @kernel, !"maxntidx", i32 512}
