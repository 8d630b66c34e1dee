// The remarks on transfers, for each kind of device.
// DEFINE: %{host} = clang -O2 -fopenmp -nogpulib -nogpuinc -foffload-lto -fpass-plugin=%plugin -fverify-intermediate-code -Rpass=slip-reduce -Rpass-missed=slip-reduce -fno-caret-diagnostics -c -emit-llvm %s -o %t.bc
// DEFINE: %{check} = 2>&1 | FileCheck %s --implicit-check-not=TransferInLoop
// RUN: %{host} --offload-arch=gfx90a -g %{check}
// RUN: %{host} -fopenmp-targets=x86_64-pc-linux-gnu %{check}
// RUN: %{host} --offload-arch=sm_90 %{check}

// A second run changes nothing.
// RUN: opt -S %t.bc -o %t.before
// RUN: %opt -passes=slip-reduce-transfers -S %t.bc | diff %t.before -

// RUN: %{host} -fopenmp-targets=x86_64-pc-linux-gnu -DTASKS 2>&1 | FileCheck %s --check-prefix=TASKS --implicit-check-not="never writes"

// Without the images, nothing is known of kernels, but data can still stay.
// RUN: %{host} --offload-arch=sm_90 --offload-host-only 2>&1 | FileCheck %s --check-prefix=BLIND --implicit-check-not="never writes"
// BLIND: [KeptOnDevice]

// RUN: %{host} --offload-arch=sm_90 -O0 2>&1 | count 0
// RUN: %{host} --offload-arch=sm_90 -fplugin=%plugin -Xclang -mllvm -Xclang '-slipstream=no-narrow-maps;no-keep-data' 2>&1 | count 0

int printf(const char *, ...);
void unknown(void);

void narrowed(int n, int *in, int *out, int *spare) {
  // CHECK-DAG: transfers.c:[[#@LINE+3]]:1: {{.*}}'in[:n]' is not copied back {{.*}} kernel 'narrowed:[[#@LINE+3]]' never writes it [NarrowedMap]
  // CHECK-DAG: 'out[:n]' is not copied in {{.*}} overwrites it [NarrowedMap]
  // CHECK-DAG: 'spare[:n]' is not copied unless {{.*}} never touches it [NarrowedMap]
#pragma omp target teams distribute simd map(in[ : n], out[ : n], spare[ : n])
  for (int i = 0; i < n; i++)
    out[i] = in[i];
}

void lend(int *);
#pragma omp declare target to(lend)

void lent(int n, int *a) {
  // CHECK: 'a[:n]' is copied as written for kernel 'lent:{{.*}}', because the kernel lets its address out of view [WholeMap]
#pragma omp target map(a[ : n])
  lend(a);
}

#ifdef TASKS
// TASKS: all is copied as written for kernel 'deferred:{{.*}}', because it has 'nowait' [WholeMap]
// TASKS: 'in[:n]' is copied as written {{.*}} because this file starts tasks or threads that may write it meanwhile [WholeMap]
// TASKS: because its maps have a mapper [WholeMap]
void deferred(int n, int *a) {
#pragma omp target map(a[ : n]) nowait
  a[0]++;
}
#endif

__attribute__((noinline)) static void bump(int n, int *a) {
#pragma omp target map(a[ : n])
  a[0]++;
}

void kept(int n, int *a) {
  for (int step = 0; step < n; step++) {
    // CHECK: transfers.c:[[#@LINE+1]]:5: {{.*}}'a[:n]' may stay on the device for later kernels [KeptOnDevice]
    bump(n, a);
    printf("%d\n", step);
  }
}

void accessed(int n, int *a, int *b) {
  for (int step = 0; step < n; step++) {
    // CHECK: 'a[:n]' is still copied for kernel 'bump:{{.*}}' in this loop, after the host's read at line [[#@LINE+3]] [TransferInLoop]
    bump(n, a);
    bump(n, b);
    b[1] = a[1];
    // CHECK: after the host's write at line [[#@LINE-1]] [TransferInLoop]
  }
}

void opaque(int n, int *a, int *indices, int *other, _Atomic int *flag) {
  for (int step = 0; step < n; step++) {
    bump(n, a);
    // CHECK: after the call of 'unknown' at line [[#@LINE+1]] [TransferInLoop]
    unknown();
  }
  for (int step = 0; step < n; step++) {
    bump(n, a);
    // CHECK: after an atomic or volatile access at line [[#@LINE+1]] [TransferInLoop]
    *flag = step;
  }
  for (int step = 0; step < n; step++) {
    bump(n, a);
    for (int i = 0; i < n; i++)
      // CHECK: after the host's access to unknown addresses at line [[#@LINE+1]] [TransferInLoop]
      other[indices[i]] = step;
  }
  for (int step = 0; step < n; step++) {
    // CHECK: after the host's 'target data' at line [[#@LINE+3]] [TransferInLoop]
    // CHECK: 'other[:n]' is still copied in this loop, because 'target data' stays where it is written [TransferInLoop]
    bump(n, a);
#pragma omp target enter data map(to : other[ : n])
  }
  for (int step = 0; step < n; step++) {
    // CHECK: 'other[:n]' is still copied in this loop, because 'target update' stays where it is written [TransferInLoop]
    bump(n, a);
#pragma omp target update to(other[ : n])
  }
}

struct Sized {
  int n, *data;
};
#pragma omp declare mapper(struct Sized s) map(s.n, s.data[ : s.n])
int Total;

void clauses(int n, int *a, int *b, struct Sized s) {
  for (int step = 0; step < n; step++) {
    // CHECK: 'a[:n]' {{.*}} because its map says 'always' [TransferInLoop]
    // CHECK: 'b[:n]' {{.*}} because the kernel may write it, and it is not copied back [TransferInLoop]
    // CHECK: 'Total' {{.*}} because it is too small to keep [TransferInLoop]
#pragma omp target map(always, tofrom : a[ : n]) map(to : b[ : n]) map(Total)
    a[0]++, b[0]++, Total++;
  }
  for (int step = 0; step < n; step++) {
    // CHECK: 's' {{.*}} because the kernel's maps have a mapper [TransferInLoop]
#pragma omp target map(s)
    s.data[0]++;
  }
}
