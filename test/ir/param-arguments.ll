; An NVPTX kernel reads its structs in place.
; DEFINE: %{param} = %opt -mcpu=sm_90 -passes=slip-param-arguments
; DEFINE: %{final} = %opt -mcpu=sm_90 -passes='slip-param-arguments<final>'
; RUN: %{param} %remarks -S %s 2>&1 | FileCheck %s --check-prefixes=CHECK,OPEN
; RUN: %{final} %remarks -S %s 2>&1 | FileCheck %s --check-prefixes=CHECK,FINAL
; RUN: %{param} %s | opt -passes='lto<O2>' | llc -mcpu=sm_90 | FileCheck %s --check-prefix=PTX
; RUN: %{final} %s | llc -mcpu=sm_90 | FileCheck %s --check-prefix=PTX
; RUN: %{param} %s | opt -S > %t.ll && %unchanged(slip-param-arguments)
; RUN: %{final} %s | opt -S > %t.ll && %unchanged(slip-param-arguments<final>)
; RUN: %opt -mcpu=sm_60 -passes=slip-param-arguments %remarks -S %s 2>&1 | FileCheck %s --check-prefix=OLD --implicit-check-not=grid_constant
; A copy or a struct too large for a GPU is not split into pieces.
; RUN: sed 's/i64 7, i1 false/i64 -1, i1 false/' %s | timeout 60 %{final} -S | grep 'i64 -1, i1 false'
; RUN: sed '/@written(/s/byval(%%S)/byval([2000000000 x i8])/' %s | timeout 60 %{final} -S | grep 'store ptr %other, ptr %%s,'
; RUN: %opt -passes=slip-global-pointers -S %s | FileCheck %s --check-prefix=GLOBAL

; CHECK: parameter 0 of kernel 'walk' is read in place [DirectParameter]
; CHECK: kernel 'private_copy' is read in place
; CHECK: kernel 'shown' is a grid constant [DirectParameter]
; CHECK: kernel 'written' is copied by each thread, because it may be written [CopiedParameter]
; OLD: kernel 'shown' is copied by each thread, because its address is needed

target triple = "nvptx64-nvidia-cuda"
%S = type { ptr, [6 x i32] }

; CHECK-LABEL: @walk(ptr byval(%S) align 8
; CHECK: %offset = phi i64 [ 8, %entry ]
; OPEN: %x = load i32, ptr %
; FINAL: %x = load i32, ptr addrspace(101)
; CHECK: icmp eq i64 {{.*}}, 32
; GLOBAL: store volatile i32 %x, ptr addrspace(1)
; PTX-LABEL: .entry walk(
; PTX-NOT: .local
define ptx_kernel void @walk(ptr byval(%S) align 4 %s) {
entry:
  %out = load ptr, ptr %s
  %begin = getelementptr i8, ptr %s, i64 8
  %end = getelementptr i8, ptr %s, i64 32
  br label %loop
loop:
  %p = phi ptr [ %begin, %entry ], [ %next, %loop ]
  %x = load i32, ptr %p
  store volatile i32 %x, ptr %out
  %next = getelementptr i32, ptr %p, i64 1
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @private_copy(
; CHECK-NOT: {{alloca|memcpy}}
; CHECK: select i1 %flag, i64 0, i64
; CHECK-NOT: memcpy
; PTX-LABEL: .entry private_copy(
; PTX-NOT: .local
define ptx_kernel void @private_copy(ptr byval(%S) align 8 %s, i64 %i, i1 %flag, ptr %out) {
  %copy = alloca [6 x i32], align 16
  %table = getelementptr i8, ptr %s, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %table, i64 24, i1 false)
  %at = getelementptr i32, ptr %copy, i64 %i
  %either = select i1 %flag, ptr %copy, ptr %at
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %either, i64 7, i1 false)
  ret void
}

declare void @reader(ptr nocapture readonly)

; CHECK-LABEL: @shown(
; CHECK-NEXT: call void @reader(ptr %s)
; PTX-LABEL: .entry shown(
; PTX-NOT: .local
; PTX: cvta.param
define ptx_kernel void @shown(ptr byval(%S) align 8 %s) {
  call void @reader(ptr %s)
  ret void
}

; CHECK-LABEL: @written(ptr byval(%S) align 8 %s,
; OPEN: store ptr %other, ptr %s,
; FINAL: store ptr %other, ptr %s.copy,
; GLOBAL: store i32 1, ptr %loaded
define ptx_kernel void @written(ptr byval(%S) align 8 %s, ptr %other) {
  store ptr %other, ptr %s
  %loaded = load ptr, ptr %s
  store i32 1, ptr %loaded
  ret void
}

; CHECK-LABEL: @written_copy(
; CHECK: %x = load i32, ptr %copy
define ptx_kernel void @written_copy(ptr byval(%S) align 8 %s, i64 %i, ptr %out) {
  %copy = alloca %S
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %copy, ptr align 8 %s, i64 32, i1 false)
  %at = getelementptr i32, ptr %copy, i64 %i
  store i32 0, ptr %at
  %x = load i32, ptr %copy
  store i32 %x, ptr %out
  ret void
}

; OPEN: @helper(ptr byval(%S) align 8 %s)
; FINAL: @helper(ptr byval(%S) align 16 %s)
; FINAL-NEXT: load i32, ptr %s, align 16
define internal i32 @helper(ptr byval(%S) align 8 %s) {
  %x = load i32, ptr %s
  ret i32 %x
}
