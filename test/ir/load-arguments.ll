; AMDGPU's arguments become loads from the argument segment.
; DEFINE: %{load} = %opt -mcpu=gfx90a %remarks -S 2>&1
; RUN: cat %s | %{load} -passes='slip-load-arguments<no-wide-loads;final>' | FileCheck %s --check-prefixes=CHECK,APART
; RUN: cat %s | %{load} -passes=slip-load-arguments | FileCheck %s --check-prefixes=CHECK,WIDE
; RUN: %opt -mcpu=gfx90a -passes=slip-load-arguments -S %s | opt -S > %t.ll && %unchanged(slip-load-arguments)
; RUN: sed s/amd-amdhsa/-/ %s | %opt -mcpu=tahiti -passes='slip-load-arguments<no-wide-loads>' -S | FileCheck %s --check-prefix=OLD

; DEFINE: %{kept} = %opt -passes=slip-load-arguments -pass-remarks-analysis=slip -S 2>&1 | FileCheck %s --check-prefix=KEPT
; RUN: %variant(called) | %{kept} -DWHY='also called as a function'
; RUN: %variant(external) | %{kept} -DWHY='a link has yet to'
; RUN: %if llvm-19 %{ %variant(opencl) | %{kept} -DWHY='another OpenCL file' %}
; RUN: %variant(optnone) | %opt -passes=slip-load-arguments -S | grep 'store i32 %n'
; RUN: %variant(external) | %opt -passes='slip-load-arguments<final>' -S | grep 'store i32 %n.value'
; KEPT: kernel 'plain' are left to the back end: {{.*}}[[WHY]]{{.*}} [KeptArguments]
; KEPT: store i32 %n,

target triple = "amdgcn-amd-amdhsa"

; WIDE: kernel 'small' fetches 4 argument(s) with 1 load(s) [LoadedArguments]
; CHECK-LABEL: @small(
; CHECK-NEXT: alloca
; APART-NEXT: %arguments = call nonnull align 16 dereferenceable(288) ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
; APART-NEXT: [[WORD:%.*]] = load i32, ptr addrspace(4) %arguments, align 16, !invariant.load
; APART-NEXT: %byte.value = trunc i32 [[WORD]] to i8
; APART: lshr i32 {{.*}}, 16
; APART: %half.value = bitcast i16 {{.*}} to half
; APART: i64 8
; APART-NEXT: %ranged.value = load i32, {{.*}} align 8, !range {{.*}} !noundef
; APART: i64 16
; APART-NEXT: load <4 x float>, {{.*}} align 16
; APART-NEXT: %three.value = shufflevector
; WIDE-NEXT: dereferenceable(32)
; WIDE-NEXT: [[ALL:%.*]] = load <8 x i32>, ptr addrspace(4) %arguments, align 16, !invariant.load
; WIDE: %ranged.value = extractelement <8 x i32> [[ALL]], i64 2
; WIDE: icmp ult i32 {{.*}}, 9
; WIDE-NEXT: @llvm.assume
; WIDE-NEXT: shufflevector <8 x i32> [[ALL]], {{.*}} <i32 4, i32 5, i32 6>
; OLD-LABEL: @small(
; OLD: %arguments, i64 36
define amdgpu_kernel void @small(i8 %byte, half %half, i32 %unused, i32 noundef range(i32 1, 10) %ranged, <3 x float> %three) {
  %local = alloca i32, addrspace(5)
  store volatile i8 %byte, ptr addrspace(5) %local
  store volatile half %half, ptr addrspace(5) %local
  store volatile i32 %ranged, ptr addrspace(5) %local
  store <3 x float> %three, ptr addrspace(1) null
  ret void
}

; Without `noundef`, only metadata can hold a fact.
; CHECK-LABEL: @facts(
; APART: %sure.value = load ptr, {{.*}} !nonnull {{.*}} !dereferenceable {{.*}} !align {{.*}} !noundef
; CHECK: %unsure.value = load ptr addrspace(1), {{.*}} !dereferenceable_or_null
; WIDE: inttoptr i64 {{.*}} to ptr addrspace(1)
; WIDE: [ "nonnull"(ptr %sure.value), "dereferenceable"(ptr %sure.value, i64 8), "align"(ptr %sure.value, i64 8) ]
; CHECK: store i32 %early, ptr addrspace(3) %shared.value
; OLD: store i32 %early, ptr addrspace(3) %shared,
define amdgpu_kernel void @facts(i32 inreg %early, ptr addrspace(3) %shared, ptr noundef nonnull align 8 dereferenceable(8) %sure, ptr addrspace(1) dereferenceable_or_null(4) %unsure) {
  store ptr addrspace(1) %unsure, ptr %sure
  store i32 %early, ptr addrspace(3) %shared
  ret void
}

; CHECK-LABEL: @structs(
; CHECK-NOT: alloca
; CHECK: %whole.value = load { i8, i32 }, ptr addrspace(4) %arguments
; APART: i64 12
; APART-NEXT: %member.value = load i32
; WIDE: %member.value = extractelement
; WIDE: %first.value = extractelement
; CHECK: = getelementptr inbounds i8, ptr addrspace(4) %arguments, i64 16
; CHECK: %any = load i32, ptr addrspace(4)
define amdgpu_kernel void @structs({ i8, i32 } %whole, { i32, i32 } %parts, ptr addrspace(4) byref([8 x i32]) align 16 %table) {
  %copy = alloca [8 x i32], addrspace(5)
  call void @llvm.memcpy.p5.p4.i64(ptr addrspace(5) %copy, ptr addrspace(4) %table, i64 32, i1 false)
  %member = extractvalue { i32, i32 } %parts, 1
  %first = load i32, ptr addrspace(4) %table
  %at = getelementptr i32, ptr addrspace(5) %copy, i32 %member
  %any = load i32, ptr addrspace(5) %at
  store volatile { i8, i32 } %whole, ptr addrspace(1) null
  store volatile i32 %first, ptr addrspace(1) null
  store volatile i32 %any, ptr addrspace(1) null
  ret void
}

; CHECK: memory(readwrite)
; CHECK-NEXT: @aliases(ptr %out, ptr noalias readonly %in, ptr %other, i1 %flag)
; CHECK: %x = load i32, ptr %in.value, align 4, !invariant.load !{{[0-9]+}}, !alias.scope [[IN:![0-9]+]], !noalias [[OUT:![0-9]+]]
; CHECK: store i32 %x, ptr %out.value, align 4, !alias.scope [[OUT]], !noalias [[IN]]
; CHECK: store i32 1, ptr %either, align 4, !noalias [[IN]]
; CHECK: call void @llvm.amdgcn.s.barrier(){{$}}
; CHECK: store i32 2, ptr %loaded, align 4, !noalias [[IN]]
define amdgpu_kernel void @aliases(ptr noalias %out, ptr noalias readonly %in, ptr %other, i1 %flag) memory(argmem: readwrite) {
  %x = load i32, ptr %in
  store i32 %x, ptr %out
  %either = select i1 %flag, ptr %out, ptr %other
  store i32 1, ptr %either
  store ptr %out, ptr %other
  call void @llvm.amdgcn.s.barrier()
  %loaded = load ptr, ptr %other
  store i32 2, ptr %loaded
  ret void
}

; `nocapture` allows a copy that ends with the kernel.
; CHECK-LABEL: @local_copy(
; CHECK: store i32 2, ptr %copy, align 4{{$}}
define amdgpu_kernel void @local_copy(ptr noalias nocapture %out, i32 %index) {
  %slots = alloca [2 x ptr], addrspace(5)
  store ptr %out, ptr addrspace(5) %slots
  %slot = getelementptr ptr, ptr addrspace(5) %slots, i32 %index
  %copy = load ptr, ptr addrspace(5) %slot
  store i32 1, ptr %out
  store i32 2, ptr %copy
  ret void
}

declare void @elsewhere()
; if called: @other.name = alias void (i32), ptr @plain

define amdgpu_kernel void @plain(i32 %n)
; if optnone: noinline optnone
; if opencl: !kernel_arg_addr_space !{i32 0}
{
; if external: call void @elsewhere()
  store i32 %n, ptr addrspace(1) null
  ret void
}
