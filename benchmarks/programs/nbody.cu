// One thread a body.
#include "nbody.h"
#include "twin.cuh"

__global__ void kernel(int n, float dt, const body *__restrict__ bodies,
                       vector *__restrict__ velocity) {
  int i = thread_x();
  if (i < n)
    kick(&velocity[i], acceleration(n, bodies, i), dt);
}

static void step(int n, float dt, const body *bodies, vector *velocity) {
  DeviceArray<body> dbodies(bodies, n);
  DeviceArray<vector> dvelocity(velocity, n);
  // Each thread runs long, so small blocks share the work out more evenly.
  kernel<<<blocks(n, 128), 128>>>(n, dt, dbodies, dvelocity);
  dvelocity.download(velocity);
}
