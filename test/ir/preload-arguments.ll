; Leading arguments are marked for preloading, as far as registers are free.
; DEFINE: %{preload} = %opt -passes='slip-preload-arguments<count=16>' -S %s
; RUN: %{preload} -mcpu=gfx942 %remarks 2>&1 | FileCheck %s --check-prefixes=CHECK,GFX942%if llvm-22 %{,HIDDEN%}
; RUN: %{preload} -mcpu=gfx90a %remarks 2>&1 | FileCheck %s --check-prefixes=CHECK,GFX90A
; RUN: %{preload} -mcpu=gfx942 | llc -mcpu=gfx942 | FileCheck %s --check-prefix=LENGTH -DWORDS=13
; RUN: %{preload} -mcpu=gfx90a | llc -mcpu=gfx90a | FileCheck %s --check-prefix=LENGTH -DWORDS=9
; RUN: %{preload} -mcpu=gfx908 | not grep inreg
; RUN: %{preload} -mcpu=gfx1100 | not grep inreg
; RUN: %opt -mcpu=gfx942 -passes=slip-preload-arguments -S %s | not grep inreg
; RUN: %opt -mcpu=gfx942 -passes='slip-preload-arguments<count=1>' -S %s | grep -F '@many(i8 inreg %a, i64 %b'
; RUN: %opt -mcpu=gfx942 -passes='default<O2>' -amdgpu-kernarg-preload-count=1 -S %s | grep -F '@many(i8 inreg %a, i64 %b'
; RUN: %{preload} -mcpu=gfx942 | opt -S > %t.ll && %unchanged(slip-preload-arguments<count=16>)

target triple = "amdgcn-amd-amdhsa"

; GFX942: kernel 'many' starts with 6 argument(s) in registers [PreloadedArguments]
; GFX942: @many(i8 inreg %a, i64 inreg %b, <4 x i32> inreg %c, i32 inreg %d, i64 inreg %e, i32 inreg %f, i64 %g)
; GFX90A: @many(i8 inreg %a, i64 inreg %b, <4 x i32> inreg %c, i32 inreg %d, i64 %e, i32 %f, i64 %g)
; LENGTH: .amdhsa_user_sgpr_kernarg_preload_length [[WORDS]]
define amdgpu_kernel void @many(i8 %a, i64 %b, <4 x i32> %c, i32 %d, i64 %e, i32 %f, i64 %g) #0 {
  store i64 %b, ptr addrspace(1) null
  ret void
}

; CHECK: @in_memory(i32 inreg %a, ptr addrspace(4) byref(i32) %b, i32 %c)
define amdgpu_kernel void @in_memory(i32 %a, ptr addrspace(4) byref(i32) %b, i32 %c) #0 {
  ret void
}

; CHECK: @aggregate(i32 inreg %a, [2 x i32] %b, i32 %c)
define amdgpu_kernel void @aggregate(i32 %a, [2 x i32] %b, i32 %c) #0 {
  ret void
}

; CHECK: @grid(ptr addrspace(1) inreg %out
; HIDDEN-SAME: i32 inreg "amdgpu-hidden-argument" %2, i16 inreg "amdgpu-hidden-argument" %size)
; HIDDEN-NOT: load
define amdgpu_kernel void @grid(ptr addrspace(1) %out) #0 {
  %implicit = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %at = getelementptr i8, ptr addrspace(4) %implicit, i64 12
  %size = load i16, ptr addrspace(4) %at
  store i16 %size, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-flat-scratch-init" }
