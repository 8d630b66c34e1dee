; Dynamic schedules deal their chunks out in turn, with no shared counter.
; DEFINE: %{check} = %nvptx %S/Inputs/parallel.ll - | %lower | FileCheck %s %no-runtime --implicit-check-not=atomicrmw --implicit-check-not=nvvm.bar --implicit-check-not=alloca
; RUN: cat %s | %{check} --check-prefixes=CHECK,FLAT
; RUN: %variant(guided) | %{check} --check-prefixes=CHECK,CHUNKED
; RUN: %variant(runtime) | %{check} --check-prefixes=CHECK,FLAT

; FLAT: [LoweredFlat]
; CHUNKED: [LoweredChunked]
; CHECK-DAG: [[THREAD:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.tid.x()
; CHECK-DAG: [[SIZE:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
; CHUNKED-DAG: mul{{.*}} [[THREAD]], {{(i32 )?}}6
; CHUNKED-DAG: mul{{.*}} [[SIZE]], {{(i32 )?}}6
; FLAT: [[I:%.+]] = phi i32 {{.*}}[ [[THREAD]],
; CHECK: store volatile i32 %{{.+}}, ptr @out
; FLAT: add {{.*}}i32 [[I]], [[SIZE]]

define internal void @region(ptr %gtid, ptr %tid) {
entry:
  %is.last = alloca i32
  %lb = alloca i32
  %ub = alloca i32
  %st = alloca i32
  %last = load i32, ptr @n
  ; `nonmonotonic: dynamic`, which is what clang makes of `dynamic`.
  call void @__kmpc_dispatch_init_4(ptr null, i32 0, i32 1073741859, i32 0, i32 %last, i32 1, i32 1) ; unless guided|runtime
  ; if guided: call void @__kmpc_dispatch_init_4(ptr null, i32 0, i32 36, i32 0, i32 %last, i32 1, i32 6)
  ; if runtime: call void @__kmpc_dispatch_init_4(ptr null, i32 0, i32 37, i32 0, i32 %last, i32 1, i32 1)
  br label %chunks
chunks:
  %got = call i32 @__kmpc_dispatch_next_4(ptr null, i32 0, ptr %is.last, ptr %lb, ptr %ub, ptr %st)
  %has.chunk = icmp ne i32 %got, 0
  br i1 %has.chunk, label %chunk, label %exit
chunk:
  %lower = load i32, ptr %lb
  %upper = load i32, ptr %ub
  br label %head
head:
  %i = phi i32 [ %lower, %chunk ], [ %next, %body ]
  %more = icmp sle i32 %i, %upper
  br i1 %more, label %body, label %chunks
body:
  store volatile i32 %i, ptr @out
  %next = add nsw i32 %i, 1
  br label %head
exit:
  call void @__kmpc_dispatch_deinit(ptr null, i32 0)
  ret void
}
