// An option pricer: five math library calls an element.
#include "options.h"

static void price(int n, const float *spot, const float *strike,
                  const float *years, struct prices *out) {
#pragma omp target teams distribute parallel for map(                          \
        to : spot[ : n], strike[ : n], years[ : n]) map(from : out[ : n])
  for (int i = 0; i < n; i++)
    out[i] = value(spot[i], strike[i], years[i]);
}
