// A whole program for timing slip-hide-latency: it sends each array while it
// computes the next. The arguments are KiB an array, and the number of arrays.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  long n = atol(argv[1]) * 1024 / sizeof(unsigned), steps = atol(argv[2]);
  unsigned *now = calloc(n, sizeof *now), *next = calloc(n, sizeof *next);
  unsigned sum = 0;
#pragma omp target enter data map(alloc : now[ : n], next[ : n])
  for (long step = 0; step < steps; step++) {
#pragma omp target update to(now[ : n])
    for (long i = 0; i < n; i++)
      next[i] = (unsigned)(i + step) * 2654435761u;
#pragma omp target map(sum)
    for (long i = 0; i < n; i += 1024)
      sum += now[i];
    unsigned *sent = now;
    now = next;
    next = sent;
  }
  printf("%u\n", sum);
}
