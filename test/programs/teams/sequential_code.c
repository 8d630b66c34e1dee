// The code between a team's regions takes effect once, and in order with them.
// Stock LLVM 19 never leaves the loop of exit_depends_on_region.
#include "../check.h"
#include <omp.h>

enum { rows = 6, width = 70 };

__attribute__((noinline)) static int take_ticket(int *next) {
  int ticket;
#pragma omp atomic capture
  ticket = (*next)++;
  return ticket;
}

static void work_queue(void) {
  int next = 0, out[rows][width] = {0}, teams = 0;
#pragma omp target teams num_teams(3) thread_limit(40) map(next, out, teams)
  {
#pragma omp atomic
    teams++;
    for (int row; (row = take_ticket(&next)) < rows;) {
#pragma omp parallel for
      for (int i = 0; i < width; i++)
        out[row][i] += row + 1;
    }
  }
  CHECK(next == rows + teams);
  for (int i = 0; i < rows * width; i++)
    CHECK(out[i / width][i % width] == i / width + 1);
}

static void exit_depends_on_region(void) {
  int steps[rows];
#pragma omp target teams distribute thread_limit(33) map(from : steps)
  for (int row = 0; row < rows; row++) {
    int cells[width], left, count = 0;
#pragma omp parallel for
    for (int i = 0; i < width; i++)
      cells[i] = i << row;
    do {
      left = 0;
#pragma omp parallel for reduction(+ : left)
      for (int i = 0; i < width; i++)
        left += cells[width - 1 - i] /= 2;
      count++;
    } while (left);
    steps[row] = count;
  }
  for (int row = 0; row < rows; row++)
    CHECK(steps[row] == 7 + row);
}

static void scale(int *row, int factor) {
#pragma omp parallel for
  for (int i = 0; i < width; i++)
    row[i] *= factor;
}

__attribute__((noinline)) static int total(const int *row) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < width; i++)
    sum += row[i];
  return sum;
}

static void regions_in_helpers(void) {
  int a[rows][width];
#pragma omp target teams distribute map(from : a)
  for (int row = 0; row < rows; row++) {
    for (int i = 0; i < width; i++)
      a[row][i] = row;
    scale(a[row], total(a[row]));
    if (row % 2)
      scale(a[row], -1);
    a[row][0] = total(a[row]);
  }
  for (int row = 0; row < rows; row++) {
    int each = (row % 2 ? -1 : 1) * row * row * width;
    CHECK(a[row][0] == each * width && a[row][width - 1] == each);
  }
}

static void tiles(void) {
  int out[3][64], size = 0, teams = 0;
#pragma omp target teams num_teams(3) thread_limit(64) map(out, size, teams)
  {
    int tile[64];
#pragma omp parallel
    {
      int me = omp_get_thread_num(), threads = omp_get_num_threads();
      int value = me + 100 * omp_get_team_num();
      for (int round = 0; round < 3; round++) {
        tile[me] = value;
#pragma omp barrier
        value = tile[(me + 1) % threads];
#pragma omp barrier
      }
      out[omp_get_team_num()][me] = value;
      if (me == 0 && omp_get_team_num() == 0) {
        size = threads;
        teams = omp_get_num_teams();
      }
    }
  }
  CHECK(teams > 0 && size > 0);
  for (int i = 0; i < teams * size; i++)
    CHECK(out[i / size][i % size] == (i + 3) % size + 100 * (i / size));
}

static void after_a_combined_loop(void) {
  int a[300], sum = 0;
#pragma omp target teams num_teams(1) thread_limit(48) map(a, sum)
  {
    a[299] = -1;
#pragma omp distribute parallel for
    for (int i = 0; i < 300; i++)
      a[i] = i;
    for (int i = 0; i < 300; i++)
      sum += a[i];
  }
  CHECK(sum == 299 * 150);
}

static void plain_target(int threads) {
  int a[width], sum = 0;
#pragma omp target map(a, sum)
  {
    a[0] = 1;
    for (int i = 1; i < width; i++)
      a[i] = a[i - 1] + 1;
    int first = a[0]++;
#pragma omp parallel for num_threads(threads) if (threads > 2)
    for (int i = 0; i < width; i++)
      a[i] += first;
    sum += a[0] + a[width - 1];
  }
  CHECK(sum == 3 + width + 1);
}

int main(void) {
  work_queue();
  exit_depends_on_region();
  regions_in_helpers();
  tiles();
  after_a_combined_loop();
  plain_target(2);
  plain_target(37);
  return ok();
}
