// Memory that is not quite what a kernel's parameter says of it.
// RUN: %sim build -O2 -foffload-lto -fopenmp-offload-mandatory -Wno-vla-cxx-extension %slip -Rpass=slip-pack -Rpass-missed=slip-pack -fno-caret-diagnostics %s -o %t.exe 2>&1 \
// RUN:   | sort -t: -k3n | FileCheck %s --implicit-check-not=remark:
// RUN: %sim run --unified-memory %t.exe | grep -x OK

#include "../programs/check.h"
#include <omp.h>
#include <sys/mman.h>

#pragma omp requires unified_shared_memory

struct Base {
  int first;
};
struct Derived : Base {
  int table[4];
};

static void add_up(long &sum) {
  // CHECK: remark: {{.*}} reduces in lasting memory
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 100; i++)
    sum += i;
}

// The host's address is only a name for the device's memory.
static void without_host_memory() {
  long value = 1;
  void *name = mmap(0, 8, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  void *memory = omp_target_alloc(8, 0);
  omp_target_memcpy(memory, &value, 8, 0, 0, 0, omp_get_initial_device());
  omp_target_associate_ptr(name, memory, 8, 0, 0);
  add_up(*static_cast<long *>(name));
  omp_target_memcpy(&value, memory, 8, 0, 0, omp_get_initial_device(), 0);
  CHECK(value == 4951);
}

static void sizes(int n, int *out) {
  int array[4] = {n, 5, 6, 7};
  // CHECK: remark: {{.*}} 1 object(s) by value
#pragma omp target
  *out = array[n - 3];
  CHECK(*out == 5);

  int other[4] = {n, 5, 6, 7};
  using View = int[n];
  View &view = reinterpret_cast<View &>(other);
  // CHECK: remark: {{.*}} may be larger than its type says
#pragma omp target
  *out = view[n - 2];
  CHECK(*out == 6);

  Derived derived = {{n}, {0, 1, 2, 3}};
  Base &base = derived;
  // CHECK: remark: {{.*}} may be larger than its type says
#pragma omp target
  *out = static_cast<Derived &>(base).table[n - 1];
  CHECK(*out == 3);
}

// With mandatory offloading, the host has no copy of the code that keeps it.
static void kept_address(int **kept, int *out) {
  Base object = {1};
#pragma omp target
  *kept = &object.first;
  // CHECK: remark: {{.*}} may be present on the device
#pragma omp target
  {
    **kept = 9;
    *out = object.first;
  }
  CHECK(*out == 9);
}

int main(int argc, char **) {
  int *kept, out;
  without_host_memory();
  sizes(argc + 3, &out);
  kept_address(&kept, &out);
  return ok();
}
