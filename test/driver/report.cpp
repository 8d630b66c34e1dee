// The report has one line for each kernel, and nothing else.
// DEFINE: %{clang} = clang -O2 -fopenmp -nogpulib -nogpuinc -fpass-plugin=%plugin -c %s
// DEFINE: %{amd} = %{clang} --offload-arch=gfx90a -o %t.o
// DEFINE: %{with} = -fplugin=%plugin -Xclang=-mllvm -Xclang
// RUN: %{amd} -Rpass=kernel-report 2>&1 | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// RUN: %{amd} --offload-arch=sm_90 -foffload-lto -g %{with} -slipstream=report 2>&1 | FileCheck %s
// RUN: %{amd} -Rpass=slip 2>&1 | not grep ": kernel '[^ ]*': "
// RUN: not grep -a __slipstream_report %t.o

// Without debug locations, the line comes from the symbol, and variables have
// no names.
// RUN: %{clang} -fopenmp-targets=x86_64-pc-linux-gnu -o %t.o %{with} -slipstream=report 2>&1 | FileCheck %s --check-prefix=X86
// X86: report.cpp:[[N:[0-9]+]]: kernel 'steps:[[N]]': runs on x86_64 with the stock runtime; may stay on the device: argument 2 (tofrom), argument 3 (to){{$}}

// RUN: %{amd} --offload-arch=gfx1030 -Rpass=kernel-report 2>&1 | FileCheck %s --check-prefix=BOTH
// BOTH: 'sum:{{.*}}': [gfx1030] runs in SPMD mode; keeps the runtime because it calls {{.*}}; [gfx90a] runs as a flat loop; no runtime; copied

// RUN: %{amd} -Rpass=kernel-report %{with} '-slipstream=skip=steps;no-keep-data' 2>&1 | FileCheck %s --check-prefix=SKIP
// SKIP: 'steps:{{.*}}': runs in SPMD mode; keeps the runtime (start-up, regions, worksharing) because the 'kernel' or 'skip' parameter leaves it out; copied at each launch because the 'kernel' or 'skip' parameter leaves it out: A[0:N] (tofrom), B[0:N] (tofrom)
// SKIP: 'ticks:{{.*}} copied at each launch because 'keep-data' is off: A[0:N] (tofrom)
// RUN: %{amd} -Rpass=kernel-report %{with} -slipstream=none 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: 'steps:{{.*}} because slip-lower-kernels is off; copied at each launch because slip-reduce-transfers is off: A[0:N] (tofrom), B[0:N] (tofrom)

// In opt, a device's module prints its half.
// RUN: %device-ir -O2 -Xclang -disable-llvm-passes --offload-arch=sm_90 %s | %opt -passes='slipstream<report>' -disable-output 2>&1 | FileCheck %s --check-prefix=OPT
// OPT: report.cpp:[[N:[0-9]+]]: kernel 'steps:[[N]]': runs as a flat loop; no runtime{{$}}

// The report changes no code: a device gains one variable, and the host embeds
// that.
// DEFINE: %{code} = -S -emit-llvm -o - 2>/dev/null | grep -vE '^(@__slipstream_report_|@llvm.embedded.object|; ModuleID)'
// RUN: %{clang} --offload-arch=gfx90a -foffload-lto %{code} > %t.host
// RUN: %{clang} --offload-arch=gfx90a -foffload-lto %{with} -slipstream=report %{code} | diff %t.host -
// RUN: %{clang} --offload-arch=gfx90a --offload-device-only %{code} > %t.device
// RUN: %{clang} --offload-arch=gfx90a --offload-device-only %{with} -slipstream=report %{code} | diff %t.device -

int far(int X);
#pragma omp declare target(far)
void tick();

void steps(int N, double *A, double *B) {
  for (int Step = 0; Step < 10; ++Step) {
    // CHECK: {{.*}}report.cpp:[[#@LINE+1]]:1: kernel 'steps:[[#@LINE+1]]': runs as a flat loop; no runtime; may stay on the device: A[0:N] (tofrom), B[0:N] (to)
#pragma omp target teams distribute parallel for map(A[0 : N], B[0 : N])
    for (int I = 0; I < N; ++I)
      A[I] += B[I];
  }
}

static double share(double X) {
#ifdef __gfx1030__
  return far(static_cast<int>(X));
#else
  return X;
#endif
}

double sum(int N, double *A, double *Unused) {
  double Sum = 0;
  // CHECK-NEXT: {{.*}} 'sum:[[#@LINE+1]]': runs as a flat loop; no runtime; {{.*}}copied at each launch because no other launch is in reach: A[0:N] (to); not copied: Unused[0:N]{{.*}}
#pragma omp target teams distribute parallel for reduction(+ : Sum)            \
    map(A[0 : N], Unused[0 : N])
  for (int I = 0; I < N; ++I)
    Sum += share(A[I]);
  return Sum;
}

void ticks(int N, int *A) {
  for (int Step = 0; Step < 10; ++Step) {
    // CHECK-NEXT: {{.*}} 'ticks:[[#@LINE+1]]': runs in SPMD mode; keeps the runtime because it calls 'far(int)', which is defined in another file (report.cpp:[[#@LINE+3]]); copied again in a loop after the call of 'tick()' at line [[#@LINE+4]]: A[0:N] (tofrom)
#pragma omp target teams distribute parallel for map(A[0 : N])
    for (int I = 0; I < N; ++I)
      A[I] += far(I);
    tick();
  }
}

template <typename T> static void fill(int N, T *A) {
  // CHECK-NEXT: {{.*}} 'fill<int>:[[#@LINE+2]]': runs as a flat loop; no runtime; copied at each launch because no data stays after the call of 'tick()' at line [[#@LINE+9]]: A[0:N] (from)
  // CHECK-NEXT: {{.*}} 'fill<float>:[[#@LINE+1]]': {{.*}} (from)
#pragma omp target teams distribute simd map(A[0 : N])
  for (int I = 0; I < N; ++I)
    A[I] = 1;
}

void fillBoth(int N, int *A, float *B) {
  fill(N, A);
  tick();
  fill(N, B);
}

void general(int N, int *A) {
#pragma omp target data map(A[0 : N])
  // CHECK-NEXT: {{.*}} 'general:[[#@LINE+1]]': converted to SPMD mode; keeps the runtime (start-up, regions) because it uses 'critical' (report.cpp:[[#@LINE+5]]); copied unless a data construct holds it: A[0:N] (tofrom)
#pragma omp target teams map(A[0 : N])
  {
    int Twice = 2 * N;
#pragma omp parallel
#pragma omp critical
    A[0] += Twice;
  }
}
