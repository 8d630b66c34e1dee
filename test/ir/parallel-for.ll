; A `for` with chunks of 1 in `target parallel`: clang's two loops become one
; that steps by the block, if the share does nothing but steer them.
; DEFINE: %{lower} = %nvptx %S/Inputs/parallel.ll - | %lower
; DEFINE: %{flat} = %{lower} | FileCheck %s --check-prefix=FLAT %no-runtime --implicit-check-not=nvvm.bar --implicit-check-not=ctaid
; DEFINE: %{chunked} = %{lower} | FileCheck %s --check-prefix=CHUNKED %no-runtime --implicit-check-not=nvvm.bar
; RUN: cat %s | %{flat}
; RUN: %nvptx %S/Inputs/parallel.ll %s | %opt -passes=slipstream | %loops | FileCheck %s --check-prefix=ONE
; A way out that ends in a trap, as from `assert`, is no obstacle.
; RUN: %variant(trap) | %{flat}

; FLAT: [LoweredFlat]
; FLAT-DAG: [[THREAD:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.tid.x()
; FLAT-DAG: [[SIZE:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
; FLAT: [[I:%.+]] = phi i32 {{.*}}[ [[THREAD]],
; FLAT: getelementptr i32, ptr @out, i32 [[I]]
; FLAT: add {{.*}}i32 [[I]], [[SIZE]]

; ONE: Loop at depth 1
; ONE-NOT: Loop at

; The thread with the last iteration is still told so.
; RUN: %variant(lastprivate) | %{lower} | FileCheck %s --check-prefix=LAST %no-runtime
; LAST: [LoweredFlat]
; LAST-DAG: [[THREAD:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.tid.x()
; LAST-DAG: [[SIZE:%.+]] = call {{.*}}i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
; LAST: [[OWNER:%.+]] = urem i32 %{{.+}}, [[SIZE]]
; LAST: icmp eq i32 [[OWNER]], [[THREAD]]
; LAST: store i32 %{{.+}}, ptr @n

; The threads are the lanes that `simd` asks for. Other hints stay.
; RUN: %variant(simd) | %{lower} | FileCheck %s --check-prefix=SIMD --implicit-check-not=llvm.loop.vectorize
; SIMD: [LoweredFlat]
; SIMD: !"llvm.loop.unroll.disable"

; Other schedules keep their loops.
; RUN: %variant(chunks-of-four) | %{chunked}
; RUN: %variant(blocked) | %{chunked}
; RUN: %variant(chunks-of-four) | %nvptx %S/Inputs/parallel.ll - | %opt -passes=slipstream | %loops | FileCheck %s --check-prefix=TWO
; TWO: Loop at depth 2

; So do loops that would go wrong with other bounds. The iterations do not
; count from 0:
; RUN: %variant(offset) | %{chunked}
; The loop over iterations has a second way out, or one that is no branch:
; RUN: %variant(break) | %{chunked}
; RUN: %variant(switch) | %{chunked}
; Its header, which runs once more than its body, has an effect:
; RUN: %variant(header-effect) | %{chunked}
; It does not start at the share's start, step by 1, or end on a fixed bound:
; RUN: %variant(late-start) | %{chunked}
; RUN: %variant(double-step) | %{chunked}
; RUN: %variant(moving-bound) | %{chunked}
; Its final index is used:
; RUN: %variant(final-index) | %{chunked}
; An iteration uses a bound as data, or branches on it:
; RUN: %variant(bound-as-data) | %{chunked}
; RUN: %variant(branch-on-bound) | %{chunked}
; The loop over chunks has an effect in its header, or the share does not end it:
; RUN: %variant(chunk-effect) | %{chunked}
; RUN: %variant(foreign-exit) | %{chunked}
; The share steers another loop too:
; RUN: %variant(second-loop) | %{chunked}

; CHUNKED: [LoweredChunked]
; CHUNKED: @llvm.nvvm.read.ptx.sreg.tid.x()
; CHUNKED: getelementptr i32, ptr @out

define internal void @region(ptr %gtid, ptr %tid) {
entry:
  %is.last = alloca i32
  %lb = alloca i32
  %ub = alloca i32
  %st = alloca i32
  %last = load i32, ptr @n
  store i32 0, ptr %lb
  ; if offset: store i32 -5, ptr %lb
  store i32 %last, ptr %ub
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %is.last, ptr %lb, ptr %ub, ptr %st, i32 1, i32 1) ; unless chunks-of-four|blocked
  ; if chunks-of-four: call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 33, ptr %is.last, ptr %lb, ptr %ub, ptr %st, i32 1, i32 4)
  ; if blocked: call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 34, ptr %is.last, ptr %lb, ptr %ub, ptr %st, i32 1, i32 1)
  %first.lower = load i32, ptr %lb
  %first.end = load i32, ptr %ub
  %stride = load i32, ptr %st
  br label %chunks
chunks:
  %lower = phi i32 [ %first.lower, %entry ], [ %next.lower, %next.chunk ]
  %end = phi i32 [ %first.end, %entry ], [ %next.end, %next.chunk ]
  %upper = call i32 @llvm.smin.i32(i32 %end, i32 %last)
  ; if chunk-effect: store volatile i32 0, ptr @n
  %has.chunk = icmp sle i32 %lower, %upper ; unless foreign-exit
  ; if foreign-exit: %has.chunk = load volatile i1, ptr @n
  br i1 %has.chunk, label %chunk, label %exit
chunk:
  %start = add i32 %lower, 0 ; unless late-start
  ; if late-start: %start = add i32 %lower, 1
  br label %head
head:
  %i = phi i32 [ %start, %chunk ], [ %next, %latch ]
  ; if header-effect: store volatile i32 0, ptr @n
  %more = icmp sle i32 %i, %upper ; unless moving-bound
  ; if moving-bound: %moving = load i32, ptr @n
  ; if moving-bound: %bound = call i32 @llvm.smin.i32(i32 %moving, i32 %upper)
  ; if moving-bound: %more = icmp sle i32 %i, %bound
  br i1 %more, label %body, label %next.chunk
body:
  %element = getelementptr i32, ptr @out, i32 %i
  %old = load i32, ptr %element
  store i32 1, ptr %element
  ; if bound-as-data: store i32 %upper, ptr %element
  %is.odd = trunc i32 %old to i1 ; unless branch-on-bound
  ; if branch-on-bound: %is.odd = icmp eq i32 %old, %upper
  br i1 %is.odd, label %odd, label %latch
odd:
  store volatile i32 2, ptr %element
  br label %latch ; unless trap|break|switch
  ; if trap: call void @llvm.trap()
  ; if trap: unreachable
  ; if break: br label %next.chunk
  ; if switch: switch i32 %old, label %latch [ i32 3, label %next.chunk i32 77, label %next.chunk ]
latch:
  %next = add nsw i32 %i, 1 ; unless double-step
  ; if double-step: %next = add nsw i32 %i, 2
  br label %head ; unless simd
  ; if simd: br label %head, !llvm.loop !0
next.chunk:
  ; if final-index: store i32 %i, ptr @n
  %next.lower = add nsw i32 %lower, %stride
  %next.end = add nsw i32 %end, %stride
  br label %chunks
exit:
  call void @__kmpc_for_static_fini(ptr null, i32 0)
  ; if lastprivate: %flag = load i32, ptr %is.last
  ; if lastprivate: store i32 %flag, ptr @n
  br label %again
again:
  ; if second-loop: %seen = load volatile i32, ptr @n
  ; if second-loop: %repeat = icmp slt i32 %seen, %first.end
  ; if second-loop: br i1 %repeat, label %again, label %done
  br label %done ; unless second-loop
done:
  ret void
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.unroll.disable"}
