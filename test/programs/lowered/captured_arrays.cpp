// clang allocates room in a lambda for a large array that it only refers to.
// That must not keep the runtime, whose lastprivate would then be wrong.
#include "../check.h"

int main(int argc, char **argv) {
  constexpr int count = 9000;
  int n = size(argc, argv, 1241), cells[count] = {}, last = -1;
#pragma omp target teams distribute parallel for map(last) lastprivate(last)
  for (int i = 0; i < n; i++) {
    last = i;
    [&] { cells[i] += 2 * i; }();
  }
  CHECK(last == n - 1);
  for (int i = 0; i < count; i++)
    CHECK(cells[i] == (i < n ? 2 * i : 0));
  return ok();
}
