// A user's program: prints a sum, and does not check it.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = atoi(argv[1]), v[256], sum = 0;
#pragma omp target teams distribute parallel for map(                          \
        from : v[ : n]) if (target : n > 1)
  for (int i = 0; i < n; i++)
    v[i] = SCALE * i;
  for (int i = 0; i < n; i++)
    sum += v[i];
  printf("sum %d\n", sum);
#ifdef PRINT_NAME
  puts(argv[0]); // Each build has its own.
#endif
  return sum < 0;
}
