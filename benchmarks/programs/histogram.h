// Set-up and check of histogram.
#pragma once
#include "benchmark.h"

// Too many for shared memory, so every version counts in global memory.
enum { bin_count = 1 << 16 };

PORTABLE unsigned bin_of(unsigned key) { return key * 2654435761u >> 16; }

static void histogram(int n, const unsigned *keys, int *bins);

int main(int argc, char **argv) {
  int n = size(argc, argv, 1 << 16), *bins = NEW(int, bin_count);
  unsigned *keys = NEW(unsigned, n);
  for (unsigned i = 0; i < (unsigned)n; i++)
    keys[i] = i * i + i / 3;
  histogram(n, keys, bins);
  for (int i = 0; i < n; i++)
    bins[bin_of(keys[i])]--;
  for (int b = 0; b < bin_count; b++)
    CHECK(bins[b] == 0);
  free(keys), free(bins);
  return ok();
}
