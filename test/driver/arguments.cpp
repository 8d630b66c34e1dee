// The kernels of HIP, CUDA and OpenCL have their arguments lowered too.
// DEFINE: %{clang} = clang -O2 -nogpulib -fpass-plugin=%plugin -S -o -
// DEFINE: %{device} = %{clang} -nogpuinc --offload-device-only
// RUN: %{device} -x hip --offload-arch=gfx90a %s | FileCheck %s --check-prefix=HIP
// RUN: %{device} -x cuda --offload-arch=sm_80 %s | FileCheck %s --check-prefix=CUDA
// RUN: %{clang} -x cl -cl-std=CL2.0 --target=amdgcn-amd-amdhsa -mcpu=gfx90a \
// RUN:   -fplugin=%plugin -Xclang -mllvm -Xclang -slipstream=final %s \
// RUN:   | FileCheck %s --check-prefix=CL

#ifdef __OPENCL_C_VERSION__
// CL-LABEL: {{^}}scale:
// CL: s_load_dwordx8
// CL-NOT: s_load_dwordx
// CL: s_endpgm
kernel void scale(global float *restrict to, char unused,
                  global const float *restrict from, short i, float factor) {
  to[i] = factor * from[i];
}
#else
struct Table {
  float **Rows;
  float Weights[20];
};

// HIP-LABEL: {{^}}weigh:
// HIP-NOT: {{flat_|buffer_}}
// HIP: s_endpgm
// CUDA-LABEL: .entry weigh(
// CUDA-NOT: .local
extern "C" __attribute__((global)) void weigh(Table T, int Count) {
  float *End = T.Weights + Count;
  for (float *Weight = T.Weights; Weight != End; ++Weight)
    T.Rows[--Count][0] *= *Weight;
}
#endif
