// Scattered atomic updates.
#include "histogram.h"

static void histogram(int n, const unsigned *keys, int *bins) {
#pragma omp target teams distribute parallel for map(to : keys[ : n])          \
    map(bins[ : bin_count])
  for (int i = 0; i < n; i++) {
#pragma omp atomic update
    bins[bin_of(keys[i])]++;
  }
}
