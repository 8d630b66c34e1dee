// Set-up and check of small_launches.
#pragma once
#include "benchmark.h"

enum { steps = 50 };

// Each step adds the force to every velocity, then the velocity to the
// position.
static void integrate(int n, double force, double *position, double *velocity);

int main(int argc, char **argv) {
  int n = size(argc, argv, 2048);
  double *position = NEW(double, n), *velocity = NEW(double, n);
  for (int i = 0; i < n; i++)
    position[i] = i, velocity[i] = i % 5;
  integrate(n, 2, position, velocity);
  for (int i = 0; i < n; i++)
    CHECK(position[i] == i + steps * (i % 5) + steps * (steps + 1));
  free(position), free(velocity);
  return ok();
}
