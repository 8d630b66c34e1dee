// Regions that the runtime would run once on every thread, or on one thread
// alone, if their kernels were converted to SPMD mode.
#include "../check.h"

#pragma omp begin declare target
static void count(int &total) {
#pragma omp atomic
  total++;
}

static void spawn(int &total) {
#pragma omp parallel for
  for (int i = 0; i < 4; i++) {
#pragma omp task shared(total)
    count(total);
  }
}

struct Vector {
  int cells[4];
};

static void add(Vector &to, const Vector &from) {
#pragma omp parallel for
  for (int i = 0; i < 4; i++)
    to.cells[i] += from.cells[i];
}
#pragma omp end declare target
#pragma omp declare reduction(sum:Vector : add(omp_out, omp_in))               \
    initializer(omp_priv = Vector{})

int main() {
  int total = 0;
#pragma omp target map(total)
  {
#pragma omp parallel for
    for (int i = 0; i < 4; i++) {
#pragma omp parallel for
      for (int j = 0; j < 4; j++)
        count(total);
    }
#pragma omp parallel for
    for (int i = 0; i < 10; i++)
      count(total);
  }
  CHECK(total == 26);

  total = 0;
#pragma omp target map(total)
  for (int round = 0; round < 3; round++)
    spawn(total);
  CHECK(total == 12);

  Vector sums = {};
#pragma omp target teams distribute num_teams(3) reduction(sum : sums) map(sums)
  for (int i = 0; i < 6; i++)
    sums.cells[i % 4] += i;
  CHECK(sums.cells[0] == 4 && sums.cells[1] == 6 && sums.cells[3] == 3);
  return ok();
}
