; RUN: cat %S/Inputs/libomp.ll %s | %opt -passes=slip-merge-queries %remarks -S -o %t.ll 2> %t.said
; RUN: FileCheck %s --implicit-check-not='{{(call|invoke) i32 @(omp|__kmpc)_}}' < %t.ll
; RUN: FileCheck %s --check-prefix=REMARK < %t.said
; RUN: %unchanged(slip-merge-queries)
; REMARK: 'omp_get_level' reuses an earlier answer (upstream's OMP170) [MergedQuery]
; REMARK: 'omp_get_level' is asked once, ahead of its loop [HoistedQuery]
; REMARK: '__kmpc_global_thread_num' is replaced by an argument (upstream's OMP170) [MergedQuery]

; Other modules stay as they are.
; RUN: cat %S/Inputs/libomp.ll %s | sed 's/"openmp"/"other"/' > %t.ll && %unchanged(slip-merge-queries)
; RUN: cat %S/Inputs/libomp.ll %s > %t.ll && %unchanged(slipstream<O0>)
; RUN: %unchanged(slipstream<no-annotate-runtime;no-merge-queries>)

; CHECK-LABEL: @repeated(
; CHECK: %a = call i32 @omp_get_level()
; CHECK: ret i32 %a
define i32 @repeated(i1 %c) {
  %a = call i32 @omp_get_level()
  br i1 %c, label %then, label %join
then:
  call void @unknown()
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 0, ptr @unknown)
  br label %join
join:
  %b = call i32 @omp_get_level()
  ret i32 %b
}

; CHECK-LABEL: @operands(
; CHECK: %a = call i32 @omp_get_team_size(i32 %n)
; CHECK: %b = call i32 @omp_get_team_size(i32 1)
; CHECK: ret i32 %a
define i32 @operands(i32 %n) {
  %a = call i32 @omp_get_team_size(i32 %n)
  %b = call i32 @omp_get_team_size(i32 1)
  %c = call i32 @omp_get_team_size(i32 %n)
  ret i32 %c
}

; CHECK-LABEL: @settings(
; CHECK: %a = call i32 @omp_get_max_threads()
; CHECK: @use(i32 %a)
; CHECK: %c = call i32 @omp_get_max_threads()
define i32 @settings() {
  %a = call i32 @omp_get_max_threads()
  call void @__kmpc_barrier(ptr null, i32 0)
  %b = call i32 @omp_get_max_threads()
  call void @use(i32 %b)
  call void @unknown()
  %c = call i32 @omp_get_max_threads()
  ret i32 %c
}

; The thread stays the same, though.
; CHECK-LABEL: @nested(
; CHECK: %id = call i32 @__kmpc_global_thread_num
; CHECK: %a = call i32 @omp_get_level()
; CHECK: %b = call i32 @omp_get_level()
; CHECK: end_serialized_parallel(ptr null, i32 %id)
; CHECK: %c = call i32 @omp_get_level()
define void @nested(ptr %place) {
  %id = call i32 @__kmpc_global_thread_num(ptr null)
  %a = call i32 @omp_get_level()
  call void @__kmpc_serialized_parallel(ptr null, i32 %id)
  %b = call i32 @omp_get_level()
  %again = call i32 @__kmpc_global_thread_num(ptr %place)
  call void @__kmpc_end_serialized_parallel(ptr null, i32 %again)
  %c = call i32 @omp_get_level()
  ret void
}

; CHECK-LABEL: @undeferred(
; CHECK-COUNT-4: call i32 @omp_in_final()
define void @undeferred() {
  call i32 @omp_in_final()
  call void @__kmpc_omp_task_begin_if0(ptr null, i32 0, ptr null)
  call i32 @omp_in_final()
  call void @__kmpc_omp_task_complete_if0(ptr null, i32 0, ptr null)
  call i32 @omp_in_final()
  call void @__kmpc_unheard_of()
  call i32 @omp_in_final()
  ret void
}

; CHECK-LABEL: @paused(
; CHECK-COUNT-3: call i32 @{{omp_pause|__kmpc_global}}
define void @paused() {
  call i32 @__kmpc_global_thread_num(ptr null)
  call i32 @omp_pause_resource_all(i32 2)
  call i32 @__kmpc_global_thread_num(ptr null)
  ret void
}

; CHECK-LABEL: @no_queries(
; CHECK-COUNT-2: call double @omp_get_wtime
; CHECK-COUNT-2: call void @omp_get_partition_place_nums
; CHECK-COUNT-2: call i64 @omp_get_level
define void @no_queries(ptr %p) {
  call double @omp_get_wtime()
  call double @omp_get_wtime()
  call void @omp_get_partition_place_nums(ptr %p)
  call void @omp_get_partition_place_nums(ptr %p)
  call i64 @omp_get_level()
  call i64 @omp_get_level()
  ret void
}

; CHECK-LABEL: @branches(
; CHECK-COUNT-2: call i32 @omp_get_level()
define i32 @branches(i1 %c) {
  br i1 %c, label %then, label %join
then:
  %a = call i32 @omp_get_level()
  br label %join
join:
  %b = call i32 @omp_get_level()
  ret i32 %b
}

; CHECK-LABEL: @loops(
; CHECK: %level = call i32 @omp_get_level()
; CHECK-NEXT: %size = call i32 @omp_get_team_size(i32 %level)
; CHECK: {{^}}outer:
; CHECK: %varying = call i32 @omp_get_team_size(i32 %i)
; CHECK: {{^}}rare:
; CHECK-NEXT: call i32 @omp_in_final()
define void @loops(i1 %c, i1 %d) {
entry:
  br i1 %c, label %outer, label %exit
outer:
  %i = phi i32 [ 0, %entry ], [ %size, %latch ]
  br label %inner
inner:
  %level = call i32 @omp_get_level()
  %size = call i32 @omp_get_team_size(i32 %level)
  %varying = call i32 @omp_get_team_size(i32 %i)
  call void @use(i32 %varying)
  br i1 %d, label %inner, label %after
after:
  br i1 %c, label %rare, label %latch
rare:
  call i32 @omp_in_final()
  br label %latch
latch:
  br i1 %d, label %outer, label %exit
exit:
  ret void
}

; CHECK-LABEL: @stays_in_loops(
; CHECK: %before = call i32 @omp_get_level()
; CHECK: {{^}}changing:
; CHECK-NEXT: call i32 @omp_get_level()
; CHECK: {{^}}starting:
; CHECK: call i32 @omp_in_final()
; CHECK: {{^}}binding:
; CHECK-NEXT: call i32 @omp_get_max_threads()
define void @stays_in_loops(i1 %c) {
  %before = call i32 @omp_get_level()
  br label %changing
changing:
  call i32 @omp_get_level()
  call void @__kmpc_serialized_parallel(ptr null, i32 0)
  br i1 %c, label %changing, label %starting
starting:
  call void @unknown()
  call i32 @omp_in_final()
  br i1 %c, label %starting, label %test
test:
  br i1 %c, label %binding, label %exit
binding:
  call i32 @omp_get_max_threads()
  br label %test
exit:
  ret void
}

; An untied task resumes in the middle of its loops.
; CHECK-LABEL: @irreducible(
; CHECK-COUNT-2: call i32 @omp_get_level()
define void @irreducible(i1 %c) {
  call i32 @omp_get_level()
  br i1 %c, label %one, label %two
one:
  call i32 @omp_get_level()
  br label %two
two:
  call void @__kmpc_serialized_parallel(ptr null, i32 0)
  br label %one
}

; CHECK-LABEL: @invoked(
; CHECK-NEXT: %a = call i32 @omp_get_level()
; CHECK: ret i32 %a
; CHECK-NOT: landingpad
define i32 @invoked(i1 %c) personality ptr @personality {
  br label %loop
loop:
  %a = invoke i32 @omp_get_level() to label %next unwind label %pad
next:
  %b = invoke i32 @omp_get_level() to label %latch unwind label %pad
latch:
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %b
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
}

; CHECK-LABEL: define internal void @region(ptr %tid,
; CHECK-NEXT: %gtid = load i32, ptr %tid
; CHECK-NEXT: %level = call i32 @omp_get_level()
; CHECK: @use(i32 %gtid)
define internal void @region(ptr readnone %tid, ptr %bound) {
  br label %loop
loop:
  call void @unknown()
  %level = call i32 @omp_get_level()
  %id = call i32 @__kmpc_global_thread_num(ptr null)
  call void @use(i32 %id)
  br label %loop
}

; CHECK-LABEL: define internal i32 @task(
; CHECK-NEXT: ret i32 %tid
define internal i32 @task(i32 %tid, ptr %data) {
  %id = call i32 @__kmpc_global_thread_num(ptr null)
  ret i32 %id
}

; CHECK-LABEL: define internal i32 @also_called(
; CHECK-NEXT: call i32 @__kmpc_global_thread_num
define internal i32 @also_called(ptr %tid, ptr %bound) {
  %id = call i32 @__kmpc_global_thread_num(ptr null)
  ret i32 %id
}

; CHECK-LABEL: define internal i32 @other_number(
; CHECK-NEXT: call i32 @__kmpc_global_thread_num
define internal i32 @other_number(i32 %tid) {
  %id = call i32 @__kmpc_global_thread_num(ptr null)
  ret i32 %id
}

; CHECK-LABEL: define i32 @visible(
; CHECK-NEXT: call i32 @__kmpc_global_thread_num
define i32 @visible(i32 %tid) {
  %id = call i32 @__kmpc_global_thread_num(ptr null)
  ret i32 %id
}

; CHECK-LABEL: @caller(
; CHECK-NEXT: call i32 @__kmpc_global_thread_num
define void @caller() {
  %id = call i32 @__kmpc_global_thread_num(ptr null)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 0, ptr @region)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 0, ptr @also_called)
  call i32 @also_called(ptr poison, ptr poison)
  %data = call ptr @__kmpc_omp_task_alloc(ptr null, i32 %id, i32 1, i64 40, i64 0, ptr @task)
  call i32 @task(i32 %id, ptr %data)
  call i32 @other_number(i32 %id)
  call i32 @other_number(i32 7)
  call i32 @visible(i32 %id)
  ret void
}

; CHECK-LABEL: @coroutine(
; CHECK-COUNT-2: call i32 @omp_get_level()
define void @coroutine() presplitcoroutine {
  call i32 @omp_get_level()
  call i32 @omp_get_level()
  ret void
}

; CHECK-LABEL: @jumps(
; CHECK-COUNT-2: call i32 @omp_get_level()
define void @jumps(ptr %buffer) {
  call i32 @omp_get_level()
  call i32 @setjmp(ptr %buffer)
  call i32 @omp_get_level()
  ret void
}

; CHECK-LABEL: @unoptimized(
; CHECK-COUNT-2: call i32 @omp_get_level()
define void @unoptimized() noinline optnone {
  call i32 @omp_get_level()
  call i32 @omp_get_level()
  ret void
}
