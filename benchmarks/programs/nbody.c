// All-pairs gravity: a long sequential loop inside helper functions.
#include "nbody.h"

static void step(int n, float dt, const struct body *bodies,
                 struct vector *velocity) {
#pragma omp target teams distribute parallel for map(to : bodies[ : n])        \
    map(velocity[ : n])
  for (int i = 0; i < n; i++)
    kick(&velocity[i], acceleration(n, bodies, i), dt);
}
