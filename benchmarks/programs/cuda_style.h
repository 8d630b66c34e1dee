// Set-up and check of cuda_style.
#pragma once
#include "benchmark.h"

enum { width = 256 };

static void reverse_tiles(int tiles, int *a);

int main(int argc, char **argv) {
  int tiles = size(argc, argv, 200), n = tiles * width, *a = NEW(int, n);
  for (int i = 0; i < n; i++)
    a[i] = i;
  reverse_tiles(tiles, a);
  for (int i = 0; i < n; i++)
    CHECK(a[i] == i / width * width + width - 1 - i % width);
  free(a);
  return ok();
}
