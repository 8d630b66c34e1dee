#include "kernels.h"

// Keeps this file's own launches, whichever copy of a template the link picks.
__attribute__((flatten)) void add_there(int n, int *a) {
  add_simd(n, a);
  add_loop(n, a);
  add_teams(n, a);
}
