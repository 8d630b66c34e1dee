; Threads that synchronize can only share a local if one of them publishes an address.
; DEFINE: %{private} = %check-both --check-prefix=PRIVATE
; RUN: cat %s | %{private}
; RUN: %variant(to-stack) | %{private}
; RUN: %variant(to-local) | %{private}
; RUN: %variant(difference) | %{private}
; RUN: %variant(integer-atomic) | %{private}
; RUN: %variant(copy-numbers) | %{private}
; RUN: %variant(copy-in) | %{private}
; RUN: %variant(copy-short) | %{private}
; RUN: %variant(copy-fields) | %{private}
; PRIVATE: [Lowered]
; PRIVATE-LABEL: define void @kernel
; PRIVATE: alloca [16 x i8]
; PRIVATE: call void @use(
; PRIVATE: call void @gpu.barrier()

; DEFINE: %{shared} = %nvptx - > %t.ll && %unchanged(print<slip-runtime-use>,slip-lower-kernels) && FileCheck %s --check-prefix=SHARED < %t.remarks
; RUN: %variant(store) | %{shared}
; RUN: %variant(struct) | %{shared}
; RUN: %variant(vector) | %{shared}
; RUN: %variant(exchange) | %{shared}
; RUN: %variant(compare-exchange) | %{shared}
; RUN: %variant(integer) | %{shared}
; RUN: %variant(offset) | %{shared}
; RUN: %variant(union) | %{shared}
; RUN: %variant(reloaded) | %{shared}
; RUN: %variant(copy-pointers) | %{shared}
; RUN: %variant(copy-unknown) | %{shared}
; SHARED: use: publication
; SHARED: because 'region' takes the address of a local, {{.*}} [SharedLocal]

define void @kernel() "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  ret void
}

define internal void @region(ptr %gtid, ptr %tid) {
  %local = call ptr @__kmpc_alloc_shared(i64 16)
  ; if to-local: store ptr %local, ptr %local
  call void @use(ptr %local, ptr @out)
  call void @__kmpc_barrier(ptr null, i32 0)
  call void @__kmpc_free_shared(ptr %local, i64 16)
  ret void
}

define void @use(ptr %local, ptr %far) noinline {
  %numbers = alloca [2 x i64], addrspace(5)
  %pointers = alloca { i64, [1 x ptr] }, addrspace(5)
  store i32 1, ptr %far
  ; if to-stack: store ptr %local, ptr addrspace(5) %pointers
  ; if difference|integer: %address = ptrtoint ptr %local to i64
  ; if difference|integer: %base = ptrtoint ptr %far to i64
  ; if difference|integer: %distance = sub i64 %address, %base
  ; if integer: store i64 %address, ptr %far
  ; if offset: %address = ptrtoint ptr %local to i64
  ; if offset: %before = sub i64 %address, 8
  ; if union: store ptr %local, ptr addrspace(5) %numbers
  ; if reloaded: store ptr %local, ptr addrspace(5) %pointers
  ; if reloaded: load i64, ptr addrspace(5) %pointers
  ; if integer-atomic: atomicrmw xchg ptr %far, i64 1 monotonic
  ; if copy-numbers: call void @llvm.memcpy.p0.p5.i64(ptr %far, ptr addrspace(5) %numbers, i64 16, i1 false)
  ; if copy-short: call void @llvm.memcpy.p0.p0.i64(ptr %far, ptr %local, i64 4, i1 false)
  ; if copy-fields: call void @llvm.memcpy.p0.p0.i64(ptr %far, ptr %local, i64 8, i1 false), !tbaa.struct !{i64 0, i64 4, null, i64 4, i64 4, null}
  ; if copy-in: call void @llvm.memcpy.p5.p0.i64(ptr addrspace(5) %pointers, ptr %far, i64 16, i1 false)
  ; if store: store ptr %local, ptr %far
  ; if struct: %pair = insertvalue { i64, ptr } zeroinitializer, ptr %local, 1
  ; if struct: store { i64, ptr } %pair, ptr %far
  ; if vector: %pair = insertelement <2 x ptr> zeroinitializer, ptr %local, i32 1
  ; if vector: store <2 x ptr> %pair, ptr %far
  ; if exchange: atomicrmw xchg ptr %far, ptr %local monotonic
  ; if compare-exchange: cmpxchg ptr %far, ptr null, ptr %local monotonic monotonic
  ; if copy-pointers: call void @llvm.memcpy.p0.p5.i64(ptr %far, ptr addrspace(5) %pointers, i64 16, i1 false)
  ; if copy-unknown: call void @llvm.memcpy.p0.p0.i64(ptr %far, ptr %local, i64 16, i1 false)
  ret void
}
