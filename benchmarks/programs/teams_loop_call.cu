// One thread an element.
#include "teams_loop_call.h"
#include "twin.cuh"

__global__ void kernel(int n, int *v) {
  int i = thread_x();
  if (i < n)
    v[i] = twice(i);
}

static void fill(int n, int *v) {
  DeviceArray<int> dv(n);
  kernel<<<blocks(n), block>>>(n, dv);
  dv.download(v);
}
