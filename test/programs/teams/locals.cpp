// A team's locals have one value, whichever threads write and read them.
#include "../check.h"

enum { rows = 4, width = 70 };
using Table = int[rows][width];

template <class F> static bool holds(const Table &out, F expected) {
  for (int i = 0; i < rows * width; i++)
    if (out[i / width][i % width] != expected(i / width, i % width))
      return false;
  return true;
}

struct Four {
  int v[4];
};

static void copied_from_another() {
  Table out;
#pragma omp target teams distribute map(from : out)
  for (int row = 0; row < rows; row++) {
    Four a, b;
    for (int k = 0; k < 4; k++)
      a.v[k] = row + k;
    b = a;
#pragma omp parallel for
    for (int i = 0; i < width; i++)
      out[row][i] = a.v[i % 4] + 100 * b.v[i % 4];
  }
  CHECK(holds(out, [](int row, int i) { return 101 * (row + i % 4); }));
}

static void written_by_regions() {
  Table out;
  int result = 0;
#pragma omp target teams distribute map(from : out) lastprivate(result)        \
    map(result)
  for (int row = 0; row < rows; row++) {
    int found = -1, last = 0;
#pragma omp parallel for lastprivate(last)
    for (int i = 0; i < width; i++) {
      last = i + row;
      if (i == 40 + row)
        found = i;
    }
    found *= 2;
#pragma omp parallel for
    for (int i = 0; i < width; i++)
      out[row][i] = found + last;
    result = last;
  }
  CHECK(holds(out, [](int row, int) { return 79 + width + 3 * row; }));
  CHECK(result == width + rows - 2);
}

__attribute__((noinline)) static int *bump(int *cell) {
  ++*cell;
  return cell;
}

__attribute__((noinline)) static Four count_from(int first) {
  return {{first, first + 1, first + 2, first + 3}};
}

static void escaping() {
  Table out;
#pragma omp target teams distribute map(from : out)
  for (int row = 0; row < rows; row++) {
    int odd = 10, even = 20;
    int *chosen = bump(row % 2 ? &odd : &even);
    Four counted = count_from(row);
    int picked = counted.v[row];
#pragma omp parallel for
    for (int i = 0; i < width; i++)
      out[row][i] = *chosen + odd + even + picked;
  }
  CHECK(holds(out, [](int row, int) { return (row % 2 ? 42 : 52) + 2 * row; }));
}

struct Counted {
  int *events, value;
  Counted(int *events, int value) : events(events), value(value) { ++*events; }
  ~Counted() { *events += 10; }
};

template <class F> static void for_each_column(F body) {
#pragma omp parallel for
  for (int i = 0; i < width; i++)
    body(i);
}

static void objects_and_lambdas() {
  Table out;
  int events[rows] = {0};
#pragma omp target teams distribute map(from : out) map(events)
  for (int row = 0; row < rows; row++) {
    Counted object(&events[row], row);
    for_each_column([&](int i) { out[row][i] = object.value + i; });
    object.value = 100;
    int *line = out[row], step = object.value;
    for_each_column([=](int i) { line[width - 1 - i] += step; });
  }
  CHECK(holds(out, [](int row, int i) { return row + i + 100; }));
  for (int count : events)
    CHECK(count == 11);
}

int main() {
  written_by_regions();
  escaping();
  objects_and_lambdas();
  copied_from_another();
  return ok();
}
