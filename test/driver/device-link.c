// The plugin works in the device link alone, where it sees into other files.
// Only LLVM 19 ships a device runtime to link.
// DEFINE: %{clang} = clang -O2 -fopenmp --offload-arch=gfx90a -foffload-lto --rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode
// DEFINE: %{link} = %{clang} %t.main.o %t.far.o -o %t.exe -L%llvm-lib -Wl,--offload-opt=-load-pass-plugin=%plugin -Wl,--offload-opt=-pass-remarks=slip -Wl,--offload-opt=-pass-remarks-missed=slip
// RUN: %{clang} -c %s -o %t.main.o
// RUN: %{clang} -c %s -o %t.far.o -DFAR

// RUN: %{link} 2>&1 | FileCheck %s -DID=LoweredFlat
// RUN: %{link} -Wl,--offload-opt=-slipstream=no-flatten 2>&1 | FileCheck %s -DID=LoweredChunked
// RUN: %{link} -Wl,--offload-opt=-slipstream=skip=main 2>&1 | FileCheck %s -DID=NotSelected
// CHECK: kernel 'main:{{[0-9]+}}' {{.*}}[[ID]]]

// The link reports the kernels that it is left with, and can keep records.
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir
// RUN: %{link} '-Wl,--offload-opt=-slipstream=report;link-records' 2>&1 | FileCheck %s --check-prefix=REPORT
// REPORT: kernel 'main:{{[0-9]+}}' in the link: runs as a flat loop; no runtime
// RUN: grep -E 'Name: +LoweredFlat' slipstream-link-gfx90a.opt.yaml

// RUN: not %{link} -Wl,--offload-opt=-slipstream=flaten 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: unknown parameter 'flaten'; valid

// A kernel that its compile leaves out stays so.
// RUN: %{clang} -c %s -o %t.main.o -fpass-plugin=%plugin -fplugin=%plugin -Xclang=-mllvm -Xclang=-slipstream=skip=main
// RUN: %{link} 2>&1 | FileCheck %s -DID=NotSelected

int far(int X);
#pragma omp declare target(far)

#ifdef FAR
int far(int X) { return X + 1; }
#else
int main(int Count, char **Arguments) {
  int A[1000];
#pragma omp target teams distribute parallel for map(from : A)
  for (int I = 0; I < Count; ++I)
    A[I] = far(I);
  return A[0];
}
#endif
