; Threads run the iterations of a `simd` loop in a kernel without a region.
; DEFINE: %{remark} = %nvptx - | %lower | FileCheck %s --check-prefix

; One independent loop takes the grid, in a kernel of its own name. If the
; arrays overlap, it has one lane.
; RUN: cat %s | %check-both --check-prefix=GRID
; GRID: threads of the whole grid [SpreadSimd]
; GRID: @environment = {{.*}} { i8 1, i8 1, i8 3, i32 1, i32 1,
; GRID: @kernel_grid1_kernel_environment = {{.*}} { i8 1, i8 1, i8 3, i32 256, i32 256,
; GRID: @__slipstream_summary_{{.*}}kernel_grid1{{.*}}bits\22:32,{{.*}}parameter\22:1}
; GRID-LABEL: define {{.*}} @kernel_grid1
; GRID: %found.conflict = and
; GRID: %grid.thread = add
; GRID: select i1 %{{.+}}, i32 1, i32 %grid.size
; GRID: %counter = phi

; So it does if the launch has a whole block, as with newer front ends.
; RUN: %variant(block) | %{remark} BLOCK
; BLOCK: threads of the whole grid [SpreadSimd]
; BLOCK: define {{.*}} @kernel_grid1

; A forward dependence keeps the lanes of one block in step.
; RUN: %variant(forward) | %check-both --check-prefix=STEP
; STEP: threads of its team [SpreadSimd]
; STEP-LABEL: define {{.*}} @kernel_wide1
; STEP: %is.active =
; STEP: load i32
; STEP: @gpu.barrier
; STEP: br i1 %is.active
; STEP: store i32

; A reduction, another effect or a bound that the loop may change needs a block.
; RUN: %variant(sum) | %{remark} SUM
; SUM: threads of its team [SpreadSimd]
; SUM: call {{.*}}shfl
; SUM: store i32 {{.*}} @slipstream_simd_total
; RUN: %variant(effect) | %{remark} TEAM
; RUN: %variant(loaded) | %{remark} TEAM
; RUN: %variant(teams) | %{remark} TEAM
; TEAM: threads of its team [SpreadSimd]

; RUN: %variant(break) | %{remark} SERIAL -DWHY='its iterations cannot be counted ahead'
; RUN: %variant(short) | %{remark} SERIAL -DWHY='it has too few iterations'
; RUN: %variant(relaxed) | %{remark} SERIAL -DWHY='it has a call, an atomic or too many accesses'
; RUN: %variant(call) | %{remark} SERIAL -DWHY='it has a call, an atomic or too many accesses'
; RUN: %variant(private) | %{remark} SERIAL -DWHY='it may access a local array'
; RUN: %variant(scan) | %{remark} SERIAL -DWHY='it passes on a value that is not a simple reduction'
; RUN: %variant(scatter) | %{remark} SERIAL -DWHY='two of its iterations may store to one address'
; RUN: %variant(branch) | %{remark} SERIAL -DWHY='an iteration may depend on an earlier one'
; SERIAL: [LoweredSequential]
; SERIAL: runs on one thread because [[WHY]]; {{.*}} [SerialSimd]
; SERIAL-NOT: {{_wide|_grid|summary}}

; The host cannot be told, the program can tell, or the loop is not `simd`.
; RUN: %nvptx %s | %opt -passes='slip-lower-kernels<no-summary>' %remarks -S 2>&1 | FileCheck %s --check-prefix=ALONE
; RUN: %nvptx %s | %opt -passes='slip-lower-kernels<no-simd>' %remarks -S 2>&1 | FileCheck %s --check-prefix=ALONE
; RUN: %variant(asks) | %{remark} ALONE
; RUN: %variant(plain) | %{remark} ALONE
; RUN: %variant(chunk) | %{remark} ALONE
; ALONE: [LoweredSequential]
; ALONE-NOT: {{Simd|_wide|_grid|summary}}

@environment = constant %environment { %configuration { i8 1, i8 1, i8 1, i32 1,
  i32 1, ; unless block
  ; if block: i32 128,
  i32 1, i32 1, ; unless teams
  ; if teams: i32 4, i32 4,
  i32 0, i32 0 }, ptr null, ptr null }

define void @kernel(ptr %launch, i64 %literal, ptr %x, ptr %y) "kernel" {
entry:
  ; if private: %array = alloca [8 x i32], addrspace(5)
  %role = call i32 @__kmpc_target_init(ptr @environment, ptr null)
  %works = icmp eq i32 %role, -1
  br i1 %works, label %start, label %exit
start:
  %count = trunc i64 %literal to i32 ; unless short|loaded
  ; if short: %count = add i32 0, 15
  ; if loaded: %count = load i32, ptr @n
  ; if effect: store i32 1, ptr @out
  ; if asks: call i32 @omp_get_thread_num()
  br label %head
head:
  %i = phi i32 [ 0, %start ], [ %next, %latch ]
  ; if sum|scan: %sum = phi i32 [ 5, %start ], [ %sum.next, %latch ]
  %more = icmp slt i32 %i, %count
  br i1 %more, label %body, label %end
body:
  %to = getelementptr inbounds i32, ptr %y, i32 %i
  %from = getelementptr inbounds i32, ptr %x, i32 %i ; unless forward|branch
  ; if forward|branch: %from = getelementptr inbounds i32, ptr %to, i32 1
  ; if branch: %odd = trunc i32 %i to i1
  ; if branch: br i1 %odd, label %taken, label %latch
; if branch: taken:
  %value = load i32, ptr %from, !llvm.access.group !0
  ; if sum|scan: %sum.next = add nsw i32 %sum, %value
  store i32 %value, ptr %to, !llvm.access.group !0 ; unless scan|scatter
  ; if scan: store i32 %sum.next, ptr %to, !llvm.access.group !0
  ; if scatter: %picked = getelementptr inbounds i32, ptr %y, i32 %value
  ; if scatter: store i32 %i, ptr %picked, !llvm.access.group !0
  ; if private: %element = getelementptr i32, ptr addrspace(5) %array, i32 %value
  ; if private: store i32 %i, ptr addrspace(5) %element, !llvm.access.group !0
  ; if relaxed: atomicrmw add ptr @n, i32 1 monotonic, !llvm.access.group !0
  ; if call: call void @helper(), !llvm.access.group !0
  br label %latch ; unless break
  ; if break: %stops = icmp eq i32 %value, 0
  ; if break: br i1 %stops, label %end, label %latch
latch:
  %next = add nsw i32 %i, 1
  br label %head, !llvm.loop !1 ; unless plain
  ; if plain: br label %head
end:
  ; if sum: store i32 %sum, ptr @out
  br label %exit
exit:
  ret void
}

define internal void @helper() noinline {
  store i32 0, ptr @out
  ret void
}

!0 = distinct !{}
!1 = distinct !{!1, !2, !3} ; unless chunk
; if chunk: !1 = distinct !{!1, !2}
!3 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.parallel_accesses", !0}
