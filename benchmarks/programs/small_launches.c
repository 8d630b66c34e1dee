// Many short kernels, with the clauses that hand-tuned codes collect.
#include "small_launches.h"

static void integrate(int n, double force, double *position, double *velocity) {
#pragma omp target data map(position[ : n]) map(to : velocity[ : n])
  for (int step = 0; step < steps; step++) {
#pragma omp target teams distribute parallel for num_threads(256)              \
    schedule(static, 1)
    for (int i = 0; i < n; i++)
      velocity[i] += force;
#pragma omp target teams distribute parallel for if (parallel : n > 64)        \
    schedule(static)
    for (int i = 0; i < n; i++)
      position[i] += velocity[i];
  }
}
