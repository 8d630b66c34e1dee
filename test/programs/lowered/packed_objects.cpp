// Objects that go by value, and those that must not.
#include "../check.h"
#include <omp.h>

constexpr int n = 70;
int out[n];

template <class Body> void by_copy(Body body) {
#pragma omp target teams distribute parallel for firstprivate(body)
  for (int i = 0; i < n; i++)
    body(i);
}

template <class Body> void by_reference(const Body &body) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    body(i);
}

// The runtime translates a captured pointer only if it is mapped.
// clang numbers the lambdas of a static function differently for the device.
inline void closures(int seven) {
  int device = omp_get_default_device(), *mapped = out;
  auto *raw = static_cast<int *>(omp_target_alloc(sizeof out, device));
  char small = 3;
  float half = 0.5;
  by_copy([=](int i) { raw[i] = i / seven + small; });
#pragma omp target data map(from : mapped[ : n])
  {
    by_copy([=](int i) { mapped[i] = raw[i] + 2 * half; });
    by_reference([=](int i) { mapped[i] *= seven; });
  }
  for (int i = 0; i < n; i++)
    CHECK(out[i] == (i / 7 + 4) * 7);

  // Here it is the launch itself that maps it.
  auto body = [=](int i) { mapped[i] = raw[i]; };
#pragma omp target teams distribute parallel for firstprivate(body)            \
    map(from : out)
  for (int i = 0; i < n; i++)
    body(i);
  for (int i = 0; i < n; i++)
    CHECK(out[i] == i / 7 + 3);
  omp_target_free(raw, device);
}

struct Table {
  char bytes[13];
};

static void tables(int seven) {
  Table table, unused = {};
  for (int i = 0; i < 13; i++)
    table.bytes[i] = i * seven;
  for (int round = 0; round < 2; round++) {
#pragma omp target teams distribute parallel for firstprivate(table, unused)   \
    nowait
    for (int i = 0; i < n; i++)
      out[i] = table.bytes[i % 13];
#pragma omp taskwait
    for (int i = 0; i < n; i++)
      CHECK(out[i] == i % 13 * 7 + round);
    for (char &byte : table.bytes)
      byte++;
  }
}

// A pointer steps through the private copy, or into either of two.
static void walks(int seven) {
  Table first, second;
  for (int i = 0; i < 13; i++)
    first.bytes[i] = i, second.bytes[i] = seven;
#pragma omp target teams distribute parallel for firstprivate(first)
  for (int i = 0; i < n; i++) {
    out[i] = 0;
    for (char *byte = first.bytes + i % 13; byte != first.bytes + 13; byte++)
      out[i] += *byte;
  }
  CHECK(out[0] == 78 && out[24] == 23);
#pragma omp target teams distribute parallel for firstprivate(first, second)
  for (int i = 0; i < n; i++) {
    const char *bytes = i % 2 ? first.bytes : second.bytes;
    out[i] = bytes[i % 13];
  }
  CHECK(out[2] == 7 && out[3] == 3);
}

struct Pair {
  int scale;
  double shift;
};

static void enter(Pair *pair) {
#pragma omp target enter data map(to : pair[ : 1])
}

static void mapped_structs(int seven) {
  Pair absent = {seven, 1}, present = {seven, 1}, aliased = {seven, 1};
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    out[i] = i * absent.scale + absent.shift;
  CHECK(out[2] == 15);

  enter(&present);
  present.scale = 0;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    out[i] = i * present.scale + i % seven;
  CHECK(out[2] == 16);
#pragma omp target exit data map(delete : present)

  int *scale = &aliased.scale;
#pragma omp target map(aliased)
  {
    *scale = 9;
    out[0] = aliased.scale;
  }
  CHECK(out[0] == 9 && aliased.scale == 9);
}

int main(int argc, char **) {
  closures(argc + 6);
  tables(argc + 6);
  walks(argc + 6);
  mapped_structs(argc + 6);
  return ok();
}
