; `target parallel` around the test's @region.
define void @kernel() "kernel" {
  call i32 @__kmpc_target_init(ptr @spmd, ptr null)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0)
  call void @__kmpc_target_deinit()
  ret void
}

