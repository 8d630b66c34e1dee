// Which launches are packed, and why the others are not.
// DEFINE: %{host} = clang -O2 -fopenmp -nogpulib -nogpuinc -foffload-lto -fpass-plugin=%plugin -Rpass=slip-pack -Rpass-missed=slip-pack -fno-caret-diagnostics -c -emit-llvm %s -o %t.bc
// DEFINE: %{check} = 2>&1 | sort -t: -k3n | FileCheck %s --implicit-check-not=remark:
// RUN: %{host} --offload-arch=gfx90a %{check}
// RUN: %{host} --offload-arch=sm_90 %{check}
// RUN: llvm-dis %t.bc -o - | grep -v '^@llvm.embedded' | FileCheck %s --check-prefix=HOST

// A second run changes nothing.
// RUN: opt -S %t.bc -o %t.before
// RUN: %opt -passes=slip-pack-launches -S %t.bc | diff %t.before -

// RUN: %{host} --offload-arch=sm_90 -fplugin=%plugin -Xclang -mllvm -Xclang -slipstream=no-pack-launches 2>&1 | not grep PackedLaunch

struct Pair {
  int Scale, Shift;
};
void hide(void *);

extern "C" {
// The object's entry keeps its place but is inert, and its fields follow.
// HOST-DAG: @.offload_maptypes{{.*}} [i64 35, {{(i64 16384, )?}}i64 256, i64 288]
// HOST-DAG: c"{{.*}}_copied_l{{[0-9]+}}_args1_{{[0-9a-f]+}}\00"
// HOST-DAG: "slipstream-parameters"="1,{{(0,)?}}2"
// CHECK: remark: {{.*}} 'copied:{{.*}} 1 object(s) by value and 1 value(s) that the host computes [PackedLaunch]
void copied(Pair P, int *A) {
#pragma omp target firstprivate(P) map(A[ : 1])
  *A = P.Scale * P.Shift;
}

// CHECK: remark: {{.*}} 'unmapped:{{.*}} 1 object(s) by value
void unmapped(int X, int *A) {
  Pair P = {X, 1};
#pragma omp target map(to : P) map(A[ : 1])
  *A = P.Scale;
}

// CHECK: remark: {{.*}} 'escaped:{{.*}} may be present on the device; {{.*}} [UnpackedLaunch]
void escaped(int *A) {
  Pair P;
  hide(&P);
#pragma omp target map(A[ : 1])
  *A = P.Scale;
}

// CHECK: remark: {{.*}} 'in_region:{{.*}} may be present
void in_region(int X, int *A) {
  Pair P = {X, 1};
#pragma omp target data map(P)
#pragma omp target map(A[ : 1])
  *A = P.Scale;
}

// CHECK: remark: {{.*}} 'pointed_to:{{.*}} may be present
void pointed_to(int X, int *A) {
  Pair P = {X, 1};
  int *Shift = &P.Shift;
#pragma omp target map(A[ : 1])
  *A = P.Scale + *Shift;
}

// The second entry does without the object.
// CHECK: remark: {{.*}} 'second:{{.*}} 0 object(s) by value and 1 value(s)
void second(Pair &P, int X, int Y, int *A) {
#pragma omp target map(A[ : 1])
  *A = P.Scale + X / Y;
}

// CHECK: remark: {{.*}} 'indexed:{{.*}} the runtime has to patch a closure
void indexed(int X, int *A) {
  int Table[4] = {X, 3, 5, 7};
  auto Step = [=] { *A = Table[*A]; };
#pragma omp target firstprivate(Step)
  Step();
}

// CHECK: remark: {{.*}} 'reduced:{{.*}} and reduces in lasting memory [PackedLaunch]
// CHECK: remark: {{.*}} 'reduced:{{.*}} its reduction may outlast the launch
void reduced(int N, int &Sum) {
#pragma omp target teams distribute parallel for reduction(+ : Sum)
  for (int I = 0; I < N; ++I)
    Sum += I;
#pragma omp target teams distribute parallel for reduction(+ : Sum) nowait
  for (int I = 0; I < N; ++I)
    Sum += I;
}

// Its buffer is too large to keep, so it has no entry.
void large(int N, int (&Counts)[1 << 14]) {
#pragma omp target teams distribute parallel for reduction(+ : Counts)
  for (int I = 0; I < N; ++I)
    ++Counts[I % (1 << 14)];
}
}
