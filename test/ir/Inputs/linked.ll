; A device runtime in small: the real one's variables, and a few of its routines.
target triple = "nvptx64-nvidia-cuda"
%environment = type { { i8, i8, i8, i32, i32, i32, i32, i32, i32 }, ptr, ptr }
%team = type { { i32, i32, i32, i32, i32, i32, i32 }, i32, i32, ptr }
@IsSPMDMode = internal addrspace(3) global i32 undef
@_ZN4ompx5state9TeamStateE = internal addrspace(3) global %team undef
@work = internal addrspace(3) global ptr undef
@out = external global i32

declare void @_ZN4ompx7barrierEv() convergent "llvm.assume"="ompx_aligned_barrier"

define internal i32 @__kmpc_target_init(ptr %environment, ptr %launch) {
  %field = getelementptr i8, ptr %environment, i64 2
  %mode = load i8, ptr %field
  %is.spmd = icmp ne i8 %mode, 1
  %flag = zext i1 %is.spmd to i32
  store i32 %flag, ptr addrspace(3) @IsSPMDMode
  store i32 0, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @_ZN4ompx5state9TeamStateE, i32 4)
  store i32 1, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @_ZN4ompx5state9TeamStateE, i32 28)
  br i1 %is.spmd, label %done, label %worker
worker:
  %region = load volatile ptr, ptr addrspace(3) @work
  call void %region(i32 0, i32 0)
  br label %done
done:
  ret i32 -1
}

define internal void @__kmpc_parallel_51(ptr %ident, i32 %gtid, i32 %if, i32 %threads, i32 %bind, ptr %region, ptr %wrapper, ptr %captures, i64 %count) {
  %level = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @_ZN4ompx5state9TeamStateE, i32 4)
  %deeper = add i32 %level, 1
  %size = call i32 @llvm.smax.i32(i32 %threads, i32 0)
  store i32 %deeper, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @_ZN4ompx5state9TeamStateE, i32 4)
  store i32 %size, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @_ZN4ompx5state9TeamStateE, i32 28)
  call void @_ZN4ompx7barrierEv()
  %now = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @_ZN4ompx5state9TeamStateE, i32 4)
  %asserted = icmp eq i32 %now, %deeper
  call void @llvm.assume(i1 %asserted)
  call void %region(ptr null, ptr null)
  call void @_ZN4ompx7barrierEv()
  store i32 %level, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @_ZN4ompx5state9TeamStateE, i32 4)
  ret void
}

define internal i32 @omp_get_team_size(i32 %at) noinline {
  %level = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @_ZN4ompx5state9TeamStateE, i32 4)
  %size = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @_ZN4ompx5state9TeamStateE, i32 28)
  %mode = load i32, ptr addrspace(3) @IsSPMDMode
  %part = add i32 %level, %mode
  %sum = add i32 %part, %size
  ret i32 %sum
}

!llvm.module.flags = !{!1000, !1001}
!1000 = !{i32 7, !"openmp", i32 51}
!1001 = !{i32 7, !"openmp-device", i32 51}
