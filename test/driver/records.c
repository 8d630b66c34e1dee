// Optimization records of the host and of each device survive, and opt-viewer
// shows them.
// DEFINE: %{clang} = clang -O2 -fopenmp -nogpulib -nogpuinc -fpass-plugin=%plugin -fsave-optimization-record -c %s
// DEFINE: %{check} = FileCheck %s --check-prefixes
// RUN: rm -rf %t && mkdir -p %t/plain %t/lto
// RUN: %{clang} --offload-arch=gfx90a,gfx1030 -o %t/plain/a.o
// RUN: %{check}=HOST < %t/plain/a.opt.yaml
// RUN: %{check}=DEVICE < %t/plain/a-openmp-amdgcn-amd-amdhsa-gfx90a.opt.yaml
// RUN: %{check}=DEVICE < %t/plain/a-openmp-amdgcn-amd-amdhsa-gfx1030.opt.yaml

// With LTO, clang keeps them apart itself.
// RUN: %{clang} --offload-arch=gfx90a,sm_90 -foffload-lto -o %t/lto/a.o
// RUN: %{check}=HOST < %t/lto/a.opt.yaml
// RUN: %{check}=DEVICE < %t/lto/a-openmp-nvptx64-nvidia-cuda-sm_90.opt.yaml
// RUN: ls %t/lto | count 4

// Debian's Python has the modules that opt-viewer needs.
// RUN: /usr/bin/python3 %llvm-lib/../share/opt-viewer/opt-viewer.py --jobs 1 --filter slip --demangler llvm-cxxfilt --source-dir %root -o %t/html %t/plain
// RUN: ls %t/html/*records.c.html | count 1
// RUN: cat %t/html/*records.c.html | %{check}=PAGE

// HOST:        Name: NarrowedMap
// HOST-NEXT:   DebugLoc:
// HOST:        Function: copy
// DEVICE:      Name: LoweredFlat
// DEVICE-NEXT: DebugLoc:
// DEVICE:      Function: {{.*}}_copy_l

void copy(int N, double *To, double *From) {
  // PAGE:     name="L[[#@LINE+4]]"
  // PAGE-DAG: class="column-entry-yellow">{{.*}}LoweredFlat
  // PAGE-DAG: class="column-entry-yellow">{{.*}}NarrowedMap
  // PAGE:     name="L[[#@LINE+2]]"
#pragma omp target teams distribute parallel for map(To[0 : N], From[0 : N])
  for (int I = 0; I < N; ++I)
    To[I] = From[I];
}
