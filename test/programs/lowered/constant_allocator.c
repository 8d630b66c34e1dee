// A local in constant memory holds the value that it was given.
#include "../check.h"
#include <omp.h>

int main(int argc, char **argv) {
  int x = 22 + argc, sum = 0;
#pragma omp target uses_allocators(omp_const_mem_alloc) map(sum)               \
    allocate(omp_const_mem_alloc : x) firstprivate(x)
  for (int i = 0; i < 100; i++)
    sum += x + i;
  CHECK(sum == 2300 + 4950);
  return ok();
}
