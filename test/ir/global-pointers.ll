; Accesses through a kernel's arguments, and the pointers that it loads, are global.
; DEFINE: %{global} = %opt -passes=slip-global-pointers %remarks -S 2>&1
; RUN: %nvptx %s | %{global} | FileCheck %s
; RUN: %amdgpu %s | %{global} | FileCheck %s

; CHECK: made 8 access(es) of kernel 'kernel' global instead of generic [GlobalPointers]
; CHECK-LABEL: define void @kernel(
; flang passes a scalar as a `ptr`.
; CHECK-NOT: %literal.global
; CHECK: %n = ptrtoint ptr %literal to i64
; CHECK: %loaded = load ptr, ptr addrspace(1) %closure.global
; CHECK: %absent = icmp eq ptr %loaded, null
; CHECK: %x = load float, ptr addrspace(1) %element
; CHECK: store float %x, ptr addrspace(1) %captured.global
; CHECK: atomicrmw add ptr addrspace(1) %dyn_ptr.global
; CHECK: cmpxchg ptr addrspace(1)
; CHECK: %node = phi ptr addrspace(1)
; CHECK: %next = load ptr, ptr addrspace(1) %node
; CHECK: store i8 0, ptr addrspace(1)
; CHECK: store volatile i16 3, ptr addrspace(1)
; These may not be global.
; CHECK: store i16 1, ptr %mixed
; CHECK: store i16 2, ptr %returned

; A second run changes nothing.
; RUN: %nvptx %s | %opt -passes=slip-global-pointers -S | opt -S > %t.ll && %unchanged(slip-global-pointers) && count 0 < %t.remarks

; No address gets away through these:
; DEFINE: %{kept} = %{global} | FileCheck %s --check-prefix=KEPT
; RUN: %variant(copy) | %nvptx - | %{kept}
; RUN: %variant(compare) | %nvptx - | %{kept}
; RUN: %variant(elsewhere) | %nvptx - | %{kept}
; RUN: %variant(read-constant) | %nvptx - | %{kept}
; AMDGPU's constants are in global memory.
; RUN: %variant(constant) | %amdgpu - | %{kept}
; KEPT: %x = load float, ptr addrspace(1)

; After an escape, only what comes from the host is known.
; DEFINE: %{escaped} = %{global} | FileCheck %s --check-prefix=ESCAPED
; RUN: %variant(stack) | %nvptx - | %{escaped}
; RUN: %variant(stack) | %amdgpu - | %{escaped}
; RUN: %variant(integer) | %nvptx - | %{escaped}
; RUN: %variant(argument) | %nvptx - | %{escaped}
; RUN: %variant(shared) | %nvptx - | %{escaped}
; RUN: %variant(shared-integer) | %nvptx - | %{escaped}
; RUN: %variant(callee) | %nvptx - | %{escaped}
; RUN: %variant(external) | %nvptx - | %{escaped}
; RUN: %variant(indirect) | %nvptx - | %{escaped}
; RUN: %variant(by-value) | %nvptx - | %{escaped}
; RUN: %variant(constant) | %nvptx - | %{escaped}
; RUN: %variant(initializer) | %nvptx - | %{escaped}
; ESCAPED: %loaded = load ptr, ptr addrspace(1)
; ESCAPED: %x = load float, ptr %element
; ESCAPED: store float %x, ptr addrspace(1)
; ESCAPED: cmpxchg ptr %computed

; DEFINE: %{refused} = %nvptx - > %t.ll && %unchanged(slip-global-pointers) && count 0 < %t.remarks
; RUN: %variant(foreign) | %{refused}
; RUN: %variant(helper) | %{refused}
; RUN: %variant(optnone) | %{refused}

@variable = addrspace(1) global i8 0
@tile = internal addrspace(3) global [4 x i16] undef
@table = addrspace(4) constant i32 1
; if initializer: @holder = global ptr addrspacecast (ptr addrspace(4) @table to ptr)

declare void @unknown()

define ptr @identity(ptr %p) {
  ret ptr %p
}

define void @publish(ptr %to) {
; if callee|elsewhere: store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %to
; if constant: store ptr addrspacecast (ptr addrspace(4) @table to ptr), ptr %to
  ret void
}

define void @forward(ptr %to) {
  call void @publish(ptr %to)
  ret void
}

define void @kernel(ptr %dyn_ptr, ptr %literal, i64 %capture, i1 %flag,
; if by-value: ptr byval(i32) %copy,
                    ptr %closure)
  "kernel" ; unless helper
  "slipstream-lowered" ; unless foreign
; if optnone: noinline optnone
{
entry:
  %slot = alloca [2 x i64], addrspace(5)
  %local = addrspacecast ptr addrspace(5) %slot to ptr
  %field = getelementptr i8, ptr %local, i64 8
; if copy: call void @llvm.memcpy.p0.p0.i64(ptr %local, ptr %closure, i64 16, i1 false)
; if compare: icmp ult ptr %field, %closure
; if read-constant: load i32, ptr addrspacecast (ptr addrspace(4) @table to ptr)
; if stack: store ptr %field, ptr %closure
; if integer: ptrtoint ptr %field to i64
; if argument: call void @forward(ptr %field)
; if shared: store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %closure
; if shared-integer: store i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64), ptr %closure
; if callee: call void @forward(ptr %closure)
; if external: call void @unknown()
; if indirect: call void %closure()
; if by-value: store ptr %copy, ptr %closure

  %n = ptrtoint ptr %literal to i64
  %loaded = load ptr, ptr %closure
  %absent = icmp eq ptr %loaded, null
  %element = getelementptr float, ptr %loaded, i64 %n
  %x = load float, ptr %element
  %captured = inttoptr i64 %capture to ptr
  store float %x, ptr %captured
  atomicrmw add ptr %dyn_ptr, i32 1 monotonic
  %sum = add i64 %capture, %n
  %computed = inttoptr i64 %sum to ptr
  cmpxchg ptr %computed, i32 0, i32 1 monotonic monotonic
  br label %walk

walk:
  %node = phi ptr [ %loaded, %entry ], [ %next, %walk ]
  %next = load ptr, ptr %node
  %last = icmp eq ptr %next, null
  br i1 %last, label %done, label %walk

done:
  %either = select i1 %flag, ptr %closure, ptr addrspacecast (ptr addrspace(1) @variable to ptr)
  store i8 0, ptr %either
  store volatile i16 3, ptr %closure
  %mixed = select i1 %flag, ptr %closure, ptr %field
  store i16 1, ptr %mixed
  %returned = call ptr @identity(ptr %closure)
  store i16 2, ptr %returned
  ret void
}
