// A simd loop that stays on its thread. Vectorized, its two conditions become a
// select of masks, which crashes LLVM 19's AMDGPU back end.
#include "../check.h"

enum { count = 423 };

int main(int argc, char **argv) {
  unsigned cells[count];
  unsigned long step = size(argc, argv, 32), flag = 7;
  for (int k = 0; k < count; k++)
    cells[k] = k;
#pragma omp target teams map(cells, flag)
#pragma omp distribute parallel for simd schedule(static, 50)
  for (unsigned long i = 0; i <= 13510; i += step) {
    int k = (long)i / 32;
    if ((unsigned)k % 4 < 3)
      if ((unsigned)flag % 3 != 0)
        cells[k] *= cells[k] | 1;
    cells[k] += 81;
  }
  for (unsigned k = 0; k < count; k++)
    CHECK(cells[k] == (k % 4 < 3 ? k * (k | 1) : k) + 81);
  return ok();
}
