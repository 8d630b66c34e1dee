// Follows docs/diagnosing.md to a kernel and a pass. `peek` reads the host's
// memory, which transfers assume that no kernel does.
// DEFINE: %{with} = %build %s -o %t -fplugin=%plugin -Xclang=-mllvm -Xclang
// RUN: %build %s -o %t && not %t
// RUN: %{with} -slipstream=none && %t

// RUN: %{with} -slipstream=skip=peek && %t
// RUN: %{with} -slipstream=kernel=sound && %t
// RUN: %{with} -slipstream=kernel=peek && not %t

// RUN: %{with} '-slipstream=kernel=peek;none;narrow-maps' && %t
// RUN: %{with} '-slipstream=kernel=peek;none;keep-data' && not %t

// The last pass that a failing limit lets run is the same one.
// DEFINE: %{bisect} = %build %s -o %t -Xarch_host -mllvm=-opt-bisect-limit
// RUN: %{bisect}=-1 2>&1 | sed -nE 's/.*running pass \(([0-9]+)\) .*(ReduceTransfers|slip-reduce).*/\1/p' > %t.pass
// RUN: xargs -I N %{bisect}=N < %t.pass 2> /dev/null && not %t
// RUN: xargs expr -1 + < %t.pass | xargs -I N %{bisect}=N 2> /dev/null && %t

#include <stdint.h>

enum { Size = 100, Steps = 3 };
static int A[Size], B[Size];

static void sound(void) {
  for (int Step = 0; Step < Steps; ++Step)
#pragma omp target map(A)
    ++A[0];
}

static void peek(void) {
  // The launch would notice the plain address.
  uintptr_t Hidden = ~(uintptr_t)B;
  for (int Step = 0; Step < Steps; ++Step)
#pragma omp target map(B)
    B[0] = *(int *)~Hidden + 1; // NOLINT(performance-no-int-to-ptr)
}

int main(void) {
  sound();
  peek();
  return A[0] != Steps || B[0] != Steps;
}
