// With many more rows than blocks, each warp is a team, with its own locals.
#include "../check.h"

enum { many = 6500 };

static void ragged_sums(int rows, int limit) {
  long *sums = NEW(long, rows);
#pragma omp target teams distribute map(from : sums[ : rows])                  \
    thread_limit(limit)
  for (int r = 0; r < rows; r++) {
    long sum = r;
#pragma omp parallel for reduction(+ : sum)
    for (int k = 0; k < r % 70; k++)
      sum += k;
    sums[r] = sum;
  }
  for (int r = 0; r < rows; r++)
    CHECK(sums[r] == r + r % 70 * (r % 70 - 1) / 2);
  free(sums);
}

static void scale(int *tile, int count, int factor) {
#pragma omp parallel for
  for (int k = 0; k < count; k++)
    tile[k] *= factor;
}

struct Shape {
  int rows, width;
};

static void tiles_and_tickets(const struct Shape *shape) {
  int rows = shape->rows, tickets = 0, last = -1, *out = NEW(int, rows);
#pragma omp target teams distribute map(to : shape[ : 1])                      \
    map(out[ : rows], tickets, last) lastprivate(last)
  for (int r = 0; r < shape->rows; r++) {
    int tile[40], mirrored[40], ticket;
#pragma omp atomic capture
    ticket = tickets++;
#pragma omp parallel
    {
#pragma omp for
      for (int k = 0; k < shape->width; k++)
        tile[k] = r + k + ticket;
#pragma omp for nowait
      for (int k = 0; k < shape->width; k++)
        mirrored[k] = tile[shape->width - 1 - k] - ticket;
    }
    scale(mirrored, shape->width, 3);
    last = out[r] = mirrored[r % shape->width];
  }
  for (int r = 0; r < rows; r++)
    CHECK(out[r] == 3 * (r + shape->width - 1 - r % shape->width));
  CHECK(tickets == rows && last == out[rows - 1]);
  free(out);
}

int main(void) {
  ragged_sums(100, 128);
  ragged_sums(many, 64);
  ragged_sums(many, 48);
  tiles_and_tickets(&(struct Shape){many, 37});
  tiles_and_tickets(&(struct Shape){9, 40});
  return ok();
}
