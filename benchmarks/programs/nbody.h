// Set-up and check of nbody.
#pragma once
#include "benchmark.h"
#include <math.h>

struct __attribute__((aligned(16))) body {
  float x, y, z, mass;
};
struct vector {
  float x, y, z;
};

PORTABLE void add_pull(struct vector *sum, struct body on, struct body from) {
  float x = from.x - on.x, y = from.y - on.y, z = from.z - on.z;
  float squared = x * x + y * y + z * z + 0.01f;
  float scale = from.mass / (squared * sqrtf(squared));
  sum->x += scale * x, sum->y += scale * y, sum->z += scale * z;
}

PORTABLE struct vector acceleration(int n, const struct body *bodies, int i) {
  struct vector sum = {0, 0, 0};
  for (int j = 0; j < n; j++)
    add_pull(&sum, bodies[i], bodies[j]);
  return sum;
}

PORTABLE void kick(struct vector *velocity, struct vector by, float dt) {
  velocity->x += dt * by.x, velocity->y += dt * by.y, velocity->z += dt * by.z;
}

static void step(int n, float dt, const struct body *bodies,
                 struct vector *velocity);

int main(int argc, char **argv) {
  int n = size(argc, argv, 512);
  struct body *bodies = NEW(struct body, n);
  struct vector *velocity = NEW(struct vector, n);
  for (int i = 0; i < n; i++) {
    struct body b = {i % 31 / 31.0f, i % 61 / 61.0f, i % 127 / 127.0f,
                     (1.0f + i % 3) / n};
    bodies[i] = b;
  }
  step(n, 0.5f, bodies, velocity);
  // All pairs would take the host minutes: check about 32 bodies.
  for (int i = n - 1; i >= 0; i -= n / 32 + 1) {
    struct vector v = velocity[i];
    kick(&v, acceleration(n, bodies, i), -0.5f);
    CHECK(fabsf(v.x) + fabsf(v.y) + fabsf(v.z) < 1e-3f);
  }
  free(bodies), free(velocity);
  return ok();
}
