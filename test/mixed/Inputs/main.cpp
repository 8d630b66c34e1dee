// A launch with too many threads or teams for its kernel adds more than once.
#include "../../programs/check.h"
#include "kernels.h"

__attribute__((flatten)) int main() {
  constexpr int n = 1000;
  static int a[n];
  add_simd(n, a);
  add_loop(n, a);
  add_teams(n, a);
  add_there(n, a);
  for (int element : a)
    CHECK(element == 222);
  return ok();
}
