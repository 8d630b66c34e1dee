// A library reduces into a variable whose image the runtime has yet to load.
// RUN: %sim build -O2 -foffload-lto %slip -DLIBRARY -fPIC -shared -Rpass=slip-pack %s -o %t.so 2>&1 | grep 'lasting memory'
// RUN: %sim build -O2 -foffload-lto %s %t.so -o %t.exe
// RUN: %sim run %t.exe | grep -x OK

#include "../programs/check.h"

void add_up(long &sum);

#ifdef LIBRARY
void add_up(long &sum) {
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 100; i++)
    sum += i;
}

// Makes the scratch space before the program's image is registered.
__attribute__((constructor)) static void warm_up() {
  long sum = 0;
  add_up(sum);
}
#else
long total = 1;
#pragma omp declare target(total)

int main() {
  add_up(total);
  CHECK(total == 1);
#pragma omp target update from(total)
  CHECK(total == 4951);
  return ok();
}
#endif
