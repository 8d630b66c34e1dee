// Which copies run beside the host's loops, and why the others do not.
// DEFINE: %{cc} = clang -O2 -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu --offload-host-only -S -emit-llvm %s -fpass-plugin=%plugin -fplugin=%plugin -Xclang -mllvm -Xclang
// RUN: %{cc} -slipstream=hide-latency -Rpass=slip-hide -Rpass-missed=slip-hide -fno-caret-diagnostics -o /dev/null 2>&1 | sort -u -t: -k2,2n | FileCheck %s --implicit-check-not=remark:
// RUN: %{cc} -slipstream=O2 -o %t.ll && not grep pthread %t.ll
// RUN: %{cc} -slipstream=O0 -o %t.ll && %opt -passes=slip-hide-latency -S %t.ll | FileCheck %s --check-prefix=IR

extern "C" {
void opaque() noexcept, free(void *) noexcept, *malloc(unsigned long) noexcept;
int puts(const char *), omp_get_max_threads() noexcept;
double sin(double) noexcept, omp_get_wtime() noexcept;
}
#define WORK                                                                   \
  for (long i = 0; i < n; i++)                                                 \
  b[i] = i
#define CASE(name) extern "C" void name(double *a, double *b, long n, long *k)

// IR-LABEL: define {{.*}} @update(
// IR: store i64 0, ptr %courier
// IR-NOT: @__tgt
// IR: call void @slipstream.copy_early(ptr %courier, ptr %request)
// IR: call void @slipstream.check_write(ptr %courier, ptr %request,
// IR: call void @slipstream.await_copy(ptr %courier)
// IR-LABEL: define {{.*}} @enter(
CASE(update) {
// CHECK: :[[@LINE+1]]:{{.*}} remark: this copy may run beside the host's loops, from 8192 KiB up [DeferredCopy]
#pragma omp target update to(a[ : n])
  WORK;
}

CASE(enter) {
// CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}} [DeferredCopy]
#pragma omp target enter data map(to : a[ : n])
  b = static_cast<double *>(malloc(n * sizeof *b));
  WORK + sin(a[i]);
  *k = reinterpret_cast<long>(b);
}

CASE(silent) {
#pragma omp target update to(a[ : 1000])
  WORK;
#pragma omp target update from(a[ : n])
  WORK;
#pragma omp target enter data map(alloc : a[ : n])
  WORK;
}

CASE(interrupted) {
// CHECK-COUNT-8: remark: the host waits for this copy, because no long loop ends before the next call, synchronization or return [CopyInOrder]
#pragma omp target update to(a[ : n])
  opaque();
  WORK;
#pragma omp target update to(a[ : n])
  puts("sent");
  WORK;
#pragma omp target update to(a[ : n])
  *k = omp_get_wtime();
  WORK;
#pragma omp target update to(a[ : n])
  *k = omp_get_max_threads();
  WORK;
#pragma omp target update to(a[ : n])
  WORK + __atomic_load_n(k, __ATOMIC_ACQUIRE);
#pragma omp target update to(a[ : n])
  WORK + *static_cast<volatile long *>(k);
#pragma omp target update to(a[ : n])
  *k = reinterpret_cast<long>(b = new double[n]);
  WORK;
#pragma omp target update to(a[ : n])
  for (long i = 0; i < 500; i++)
    b[i] = i;
}

CASE(written) {
// CHECK-COUNT-2: remark: {{.*}} because the host then writes or frees what it copies
#pragma omp target update to(b[ : n])
  WORK;
#pragma omp target update to(a[ : n])
  free(a);
  WORK;
}

CASE(scattered) {
// CHECK: remark: {{.*}} because the host then writes to addresses that cannot be bounded
#pragma omp target update to(a[ : n])
  for (long i = 0; i < n; i++)
    b[k[i]] = i;
}

struct Span {
  double *data;
  long size;
};
#pragma omp declare mapper(Span s) map(s, s.data[ : s.size])

CASE(unfamiliar) {
  Span s{a, n};
// CHECK-COUNT-3: remark: {{.*}} because it has a mapper or strides, or gives the host data or an address
#pragma omp target enter data map(to : s)
  WORK;
#pragma omp target update to(a[ : n]) from(k[ : n])
  WORK;
#pragma omp target data map(to : a[ : n]) use_device_ptr(a)
  WORK;
}
