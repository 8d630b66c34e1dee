# Gives what both GPUs have one name.
/^declare /d
/fence syncscope\("(workgroup|wavefront)"\)/d
s/@llvm\.(nvvm\.bar\.warp\.sync|amdgcn\.wave\.barrier)\(.*/@gpu.warp.barrier()/
s/ range\([^)]*\)//
s/@llvm\.(nvvm\.bar[a-z0-9.]*|amdgcn\.s\.barrier)\(.*/@gpu.barrier()/
s/@llvm\.(nvvm\.read\.ptx\.sreg\.tid|amdgcn\.workitem\.id)\.x/@gpu.thread/
s/@llvm\.(nvvm\.read\.ptx\.sreg\.ctaid|amdgcn\.workgroup\.id)\.x/@gpu.block/
s/@llvm\.(nvvm\.shfl\.sync\.(idx|bfly)\.i32|amdgcn\.ds\.bpermute)/@gpu.shuffle/
s/@llvm\.nvvm\.membar\.gl\(\)/@gpu.fence()/
s/fence syncscope\("agent"\) seq_cst/call void @gpu.fence()/
s/syncscope\("(device|agent)"\)/syncscope("gpu")/
