// One thread an element, with the same two launches a step.
#include "small_launches.h"
#include "twin.cuh"

__global__ void accelerate(int n, double force, double *velocity) {
  int i = thread_x();
  if (i < n)
    velocity[i] += force;
}

__global__ void move(int n, double *__restrict__ position,
                     const double *__restrict__ velocity) {
  int i = thread_x();
  if (i < n)
    position[i] += velocity[i];
}

static void integrate(int n, double force, double *position, double *velocity) {
  DeviceArray<double> dposition(position, n), dvelocity(velocity, n);
  for (int step = 0; step < steps; step++) {
    accelerate<<<blocks(n), block>>>(n, force, dvelocity);
    move<<<blocks(n), block>>>(n, dposition, dvelocity);
  }
  dposition.download(position);
}
