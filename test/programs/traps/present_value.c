// A mapped variable that is already present keeps its device value: the host's
// may not be passed instead.
#include "../check.h"
struct Params {
  int scale, shift;
};
__attribute__((noinline)) int apply(struct Params *p) {
  int result;
#pragma omp target map(to : p[ : 1]) map(from : result)
  result = 10 * p->scale + p->shift;
  return result;
}
int main(void) {
  struct Params p = {2, 1};
#pragma omp target enter data map(to : p)
  p.scale = 5;
  CHECK(apply(&p) == 21);
#pragma omp target exit data map(delete : p)
  CHECK(apply(&p) == 51);
  return ok();
}
