; A team reduces by shuffles in each warp, and then through shared memory.
; RUN: cat %s | %check-both --check-prefixes=CHECK,WARPS
; CHECK: [Lowered]
; CHECK-LABEL: define void @kernel
; CHECK: call i32 @gpu.shuffle(
; CHECK: call i32 @combine(
; WARPS: store i32 {{%.+}}, ptr addrspace(3)
; WARPS: call void @gpu.barrier()
; WARPS: load i32, ptr addrspace(3)
; WARPS: call i32 @combine(

; What a thread combines with its own value is what it was handed.
; RUN: %nvptx %s | %opt -passes='slip-lower-kernels,instcombine<no-verify-fixpoint>' -S | FileCheck %s --check-prefix=FLOW
; FLOW: [[OTHER:%.+]] = call i32 @llvm.nvvm.shfl
; FLOW: call i32 @combine(i32 {{%.+}}, i32 [[OTHER]])
; FLOW: [[RESULT:%.+]] = load i32, ptr addrspace(3)
; FLOW: call i32 @combine(i32 {{%.+}}, i32 [[RESULT]])

; A block of one warp needs neither memory nor a barrier.
; RUN: %variant(one-warp) | %check-both --implicit-check-not='addrspace(3)'
; The threads of a smaller team can still meet at its only region's barrier.
; RUN: %variant(idle) | %check-both --check-prefixes=CHECK,WARPS
; RUN: %variant(idle) | %nvptx - | %lower | FileCheck %s --check-prefix=UNALIGNED
; UNALIGNED: call void @llvm.nvvm.barrier.{{(cta.)?sync(.all)?}}(
; Idle threads that are needed later attend the barriers, which come in pairs.
; RUN: %variant(idle-twice) | %nvptx - | %lower | FileCheck %s --check-prefix=ATTEND
; RUN: %variant(idle-leader) | %nvptx - | %lower | FileCheck %s --check-prefix=ATTEND
; ATTEND: store i8 1, ptr addrspace(3) [[DONE:@slipstream_region_done[.0-9]*]]
; ATTEND: call void @llvm.nvvm.barrier
; ATTEND-NEXT: call void @llvm.nvvm.barrier
; ATTEND: call void @llvm.nvvm.barrier
; ATTEND-NEXT: load i8, ptr addrspace(3) [[DONE]]
; ATTEND-NEXT: call void @llvm.nvvm.barrier
; The variables may take 256 bytes.
; RUN: %variant(largest) | %check-both --check-prefixes=CHECK,WARPS

; A second reduction must not overwrite what the first thread is still reading.
; RUN: %variant(twice) | %check-both --check-prefixes=CHECK,WARPS,TWICE
; TWICE: call i32 @gpu.shuffle(
; TWICE: call void @gpu.barrier()
; TWICE: store i32 {{%.+}}, ptr addrspace(3)
; TWICE: call void @gpu.barrier()
; TWICE: load i32, ptr addrspace(3)
; It may also be the same one again.
; RUN: %variant(loop) | %check-both --check-prefix=AGAIN
; A helper cannot know what came before, or whether its team is a nested one.
; DEFINE: %{helper} = %opt -passes=slip-lower-kernels,globaldce -S | sed -E -f %S/Inputs/neutral.sed | FileCheck %s --check-prefixes=HELPER,AGAIN %no-runtime
; RUN: %variant(helper) | %nvptx - | %{helper}
; RUN: %variant(helper) | %amdgpu - | %{helper}
; HELPER-LABEL: define internal void @region.direct(
; HELPER: icmp eq i32 %level, 1
; AGAIN: call i32 @gpu.shuffle(
; AGAIN: call void @gpu.barrier()
; AGAIN: store i32 {{%.+}}, ptr addrspace(3)
; AGAIN: call void @gpu.barrier()
; AGAIN: load i32, ptr addrspace(3)

; A nested team has one thread, which already has the result.
; RUN: %variant(nested) | %nvptx - | %opt -passes='default<O2>' -S | FileCheck %s --check-prefix=NESTED %no-runtime --implicit-check-not=nvvm
; NESTED-LABEL: define void @kernel
; NESTED: store i32 0, ptr @out

; The tree has a round for each halving of the warp, and each warp has a slot.
; RUN: %nvptx %s | %lower | FileCheck %s --check-prefixes=SIZE,NVPTX -DWARP=32 -DEND=6 -DSLOTS=8
; RUN: %variant(cdna) | %amdgpu - | %lower | FileCheck %s --check-prefixes=SIZE,AMDGPU -DWARP=64 -DEND=7 -DSLOTS=4
; RUN: %variant(rdna) | %amdgpu - | %lower | FileCheck %s --check-prefixes=SIZE,AMDGPU -DWARP=32 -DEND=6 -DSLOTS=8
; SIZE: @kernel_partials_{{.*}} = internal addrspace(3) global {{\[}}[[SLOTS]] x i32]
; SIZE: [[LANE:%.+]] = urem i32 %thread, [[WARP]]
; SIZE: [[DISTANCE:%.+]] = lshr i32 [[WARP]], [[ROUND:%.+]]
; SIZE: [[SOURCE:%.+]] = add nuw i32 [[LANE]], [[DISTANCE]]
; A lane past the team's end has nothing to give.
; SIZE: icmp ult i32 [[SOURCE]], {{%.+}}
; NVPTX: call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 {{%.+}}, i32 {{%.+}}, i32 [[SOURCE]], i32 31)
; AMDGPU: [[BYTE:%.+]] = shl i32 [[SOURCE]], 2
; AMDGPU: call i32 @llvm.amdgcn.ds.bpermute(i32 [[BYTE]],
; SIZE: [[NEXT:%.+]] = add {{.*}}i32 [[ROUND]], 1
; SIZE: icmp ult i32 [[NEXT]], [[END]]
; In a full warp every lane has a partner.
; NVPTX: call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1,
; AMDGPU: xor i32
; AMDGPU: call i32 @llvm.amdgcn.ds.bpermute(

; A large result goes from warp to warp a word at a time, in two words a warp.
; RUN: %variant(by-words) | %nvptx - | %lower | FileCheck %s --check-prefix=WORDS
; WORDS: @kernel_partials_8 = internal addrspace(3) global [8 x i32]
; WORDS: call i32 @llvm.nvvm.shfl.sync
; WORDS: store i32 {{%.+}}, ptr addrspace(3)
; WORDS: call void @llvm.nvvm.barrier
; WORDS: load i32, ptr addrspace(3)
; WORDS: call i32 @combine(

; DEFINE: %{refused} = %nvptx - > %t.ll && %unchanged(slipstream) && FileCheck %s --input-file=%t.remarks --implicit-check-not=remark: --check-prefix
; RUN: %variant(large) | %{refused} LARGE
; LARGE: remark: {{.*}} reduce at most 2 MiB, {{.*}} [LargeReduction]
; RUN: %variant(rdna-wide) | %amdgpu - | %lower | FileCheck %s --check-prefix=WIDE
; WIDE: remark: {{.*}} remove -mwavefrontsize64 [WideWaves]
; RUN: %variant(variable-size) | %{refused} MALFORMED
; RUN: %variant(null-helper) | %{refused} MALFORMED
; RUN: %variant(external-helper) | %{refused} MALFORMED
; RUN: %variant(wrong-helper) | %{refused} MALFORMED
; MALFORMED: remark: {{.*}} it uses '__kmpc_nvptx_parallel_reduce_nowait_v2'; {{.*}} [UnsupportedConstruct]
; RUN: %variant(recursive-helper) | %{refused} UNFAMILIAR
; RUN: %variant(reducing-helper) | %{refused} UNFAMILIAR
; The combiner of a large one has been inlined.
; RUN: %variant(optimized) | %{refused} UNFAMILIAR
; UNFAMILIAR: remark: {{.*}} [UnfamiliarKernel]

@environment = constant %environment { %configuration {
  i8 0, i8 1, i8 2, ; unless idle-leader
  ; if idle-leader: i8 1, i8 1, i8 1,
  i32 1, i32 128, ; unless one-warp
  ; if one-warp: i32 1, i32 32,
  i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

define void @kernel() #0 {
  call i32 @__kmpc_target_init(ptr @environment, ptr null)
  ; if idle|idle-twice|idle-leader: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 100, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0) ; unless idle|idle-leader|helper|nested
  ; if helper|nested: call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @outer, ptr null, ptr null, i64 0)
  ret void
}

; if helper|nested: define internal void @outer(ptr %gtid, ptr %tid) {
; if helper:   call void @region(ptr %gtid, ptr %tid) noinline
; if nested:   call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
; if helper|nested:   ret void
; if helper|nested: }

; The list of variables is opaque to the plugin. Here it is the variable itself.
define internal void @region(ptr %gtid, ptr %tid) {
entry:
  %slot = alloca i32, addrspace(5)
  %list = addrspacecast ptr addrspace(5) %slot to ptr
  %mine = call i32 @omp_get_thread_num()
  store i32 %mine, ptr %list
  br label %reduce
reduce:
  ; if twice: call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr %list, ptr @exchange, ptr null)
  ; if variable-size: %size = load i64, ptr @n
  %status = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null,
    i64 4, ; unless largest|by-words|optimized|large|variable-size
    ; if largest: i64 256,
    ; if by-words|optimized: i64 257,
    ; if large: i64 2097153,
    ; if variable-size: i64 %size,
    ptr %list,
    ptr @exchange, ; unless null-helper|external-helper|wrong-helper
    ; if null-helper: ptr null,
    ; if external-helper: ptr @external,
    ; if wrong-helper: ptr @combine,
    ptr null)
  br label %done ; unless loop
  ; if loop: %again = load volatile i1, ptr @n
  ; if loop: br i1 %again, label %reduce, label %done
done:
  %has.result = icmp eq i32 %status, 1
  br i1 %has.result, label %write, label %exit
write:
  %result = load i32, ptr %list
  store i32 %result, ptr @out
  br label %exit
exit:
  ret void
}

define internal void @reduction_func(ptr %to, ptr %from) {
  ret void
}

define internal void @exchange(ptr %list, i16 %lane, i16 %offset, i16 %algorithm) {
entry:
  ; if reducing-helper: call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr %list, ptr @exchange, ptr null)
  ; if recursive-helper: call void @exchange(ptr %list, i16 %lane, i16 %offset, i16 %algorithm)
  %mine = load i32, ptr %list
  %warp = call i32 @__kmpc_get_warp_size()
  %width = trunc i32 %warp to i16
  %theirs = call i32 @__kmpc_shuffle_int32(i32 %mine, i16 %offset, i16 %width)
  %is.odd = trunc i16 %lane to i1
  br i1 %is.odd, label %exit, label %combine
combine:
  ; if by-words: call void @reduction_func(ptr %list, ptr %list)
  %both = call i32 @combine(i32 %mine, i32 %theirs)
  store i32 %both, ptr %list
  br label %exit
exit:
  ret void
}

define i32 @combine(i32 %a, i32 %b) noinline memory(none) {
  %sum = add i32 %a, %b
  ret i32 %sum
}

declare void @external(ptr, i16, i16, i16)
declare i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr, i64, ptr, ptr, ptr)
declare i32 @__kmpc_shuffle_int32(i32, i16, i16)
declare i32 @__kmpc_get_warp_size()

attributes #0 = { "kernel" } ; unless cdna|rdna|rdna-wide
; if cdna: attributes #0 = { "kernel" "target-cpu"="gfx90a" }
; if rdna: attributes #0 = { "kernel" "target-cpu"="gfx1100" }
; if rdna-wide: attributes #0 = { "kernel" "target-cpu"="gfx1100" "target-features"="+wavefrontsize64" }
