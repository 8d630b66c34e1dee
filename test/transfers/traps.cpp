// Each case breaks a tempting but unsound way of keeping data on the device.
// RUN: %build %s -o %t -fopenmp-version=51 -lstdc++ && %count %t | FileCheck %s
// CHECK: left mapped: 0
// CHECK: OK

#include "cases.h"
#include <csetjmp>
#include <cstring>
#include <iostream>

#define BUMP(clauses) _Pragma(clauses) for (int i = 0; i < n; i++) a[i]++

NOINLINE static void alreadyPresent() {
  int n = Size, *a = ramp(n);
#pragma omp target enter data map(to : a[ : n])
  for (int step = 0; step < 3; step++) {
    BUMP("omp target map(a[:n])");
    CHECK(a[0] == -step);
    a[0]--;
  }
#pragma omp target exit data map(from : a[ : n])
  CHECK(a[0] == 3);
}

// An implicit map uses the part that is present.
NOINLINE static void partlyPresent() {
  int a[N] = {};
#pragma omp target enter data map(to : a[8 : 8])
  for (int step = 0; step < Size / 64; step++) {
#pragma omp target
    a[9]++;
  }
  CHECK(a[9] == 0);
#pragma omp target exit data map(from : a[8 : 8])
  CHECK(a[9] == 4);
}

NOINLINE static void modifiers() {
  int n = Size, *a = ramp(n), *b = ramp(n);
#pragma omp target data map(alloc : b[ : n])
  for (int step = 0; step < 3; step++) {
    BUMP("omp target map(a[:n])");
    BUMP("omp target map(always, tofrom : a[:n])");
    BUMP("omp target map(close, tofrom : a[:n])");
    b[0] = step;
#pragma omp target map(a[ : n]) map(always, present, to : b[ : n])
    a[1] = b[0];
    CHECK(!omp_target_is_present(a, 0));
  }
  CHECK(a[0] == 9 && a[1] == 2);
}

NOINLINE static void overlapping() {
  int n = Size, *whole = ramp(2 * n);
  for (int step = 0; step < 4; step++) {
    int *a = whole + step * n / 4;
    BUMP("omp target map(a[:n])");
  }
  CHECK(whole[0] == 1 && whole[n - 1] == n + 3 && whole[n] == n + 3);
}

NOINLINE static void scribbled() {
  int n = Size, *a = ramp(n);
  for (int step = 0; step < 3; step++) {
    BUMP("omp target map(a[:n])");
    BUMP("omp target map(to : a[:n])");
  }
  CHECK(a[0] == 3);
}

NOINLINE static void privateCopy() {
  int a[N] = {}, n = Size, seen = 0;
  for (int step = 0; step < 3; step++) {
    BUMP("omp target");
#pragma omp target firstprivate(a) map(seen)
    seen += a[0]++;
  }
  CHECK(seen == 6 && a[0] == 3);
}

struct Sized {
  int n, *data;
};
#pragma omp declare mapper(Sized s) map(s.n, s.data[ : s.n])

NOINLINE static void mapper() {
  int n = Size, *a = ramp(n);
  Sized s{n, a};
  for (int step = 0; step < 3; step++) {
    BUMP("omp target map(a[:n])");
#pragma omp target map(s)
    s.data[0] *= 2;
  }
  CHECK(a[0] == 14 && s.data == a);
  // LLVM 19's runtime leaves it mapped, with or without the plugin.
#pragma omp target exit data map(delete : s.n)
}

NOINLINE static void structMembers() {
  struct {
    int front[N], back[N], *extra;
  } s = {{}, {}, ramp(Size)};
  int n = Size, *a = s.back, *extra = s.extra;
  for (int step = 0; step < 3; step++) {
#pragma omp target map(s)
    s.front[0]++;
#pragma omp target map(s.back, s.extra[ : n])
    s.extra[0] += ++s.back[0];
    BUMP("omp target map(a[:n])");
  }
  CHECK(s.front[0] == 3 && s.back[0] == 6 && s.extra == extra && extra[0] == 9);
}

// The last device is the host.
NOINLINE static void devices() {
  int n = Size, *a = ramp(n), count = omp_get_num_devices() + 1;
  for (int step = 0; step < 4 * count; step++)
    BUMP("omp target map(a[:n]) device(step / 2 % count) if (step % 3)");
  for (int step = 0; step < 4; step++) {
    omp_set_default_device(step % 2);
    BUMP("omp target map(a[:n])");
    BUMP("omp target map(a[:n])");
  }
  omp_set_default_device(0);
  CHECK(a[0] == 4 * count + 8);
}

NOINLINE static void deferred() {
  int n = Size, *a = ramp(n);
  for (int step = 0; step < 3; step++) {
    BUMP("omp target map(a[:n])");
    BUMP("omp target map(a[:n]) nowait depend(inout : a[0])");
    BUMP("omp target map(a[:n]) depend(inout : a[0])");
  }
  CHECK(a[0] == 9);
}

NOINLINE static int leaveEarly(int n, int *a, int how) {
  for (int step = 0;; step++) {
    BUMP("omp target map(a[:n])");
    if (step == 2 && how == 0)
      break;
    if (step == 2 && how == 1)
      return 1;
    if (step == 2 && how == 2)
      throw 1;
    if (step == 2)
      std::cerr << step;
  }
  return 0;
}

NOINLINE static void earlyExits() {
  int n = Size, *a = ramp(n);
  // Writing to it then throws.
  std::cerr.setstate(std::ios::badbit);
  for (volatile int how = 0; how < 4; how++) {
    try {
      std::cerr.exceptions(std::ios::failbit);
      leaveEarly(n, a, how);
    } catch (...) {
    }
    CHECK(a[0] == 3 * how + 3);
  }
  std::cerr.exceptions(std::ios::goodbit);
}

static std::jmp_buf Back;
NOINLINE static void jumpOut(int n, int *a) {
  for (int step = 0;; step++) {
    BUMP("omp target map(a[:n])");
    if (step == 2)
      std::longjmp(Back, 1);
  }
}

NOINLINE static void jumps() {
  static int *a = ramp(Size);
  if (!setjmp(Back))
    jumpOut(Size, a);
  CHECK(a[0] == 3);
}

NOINLINE static void useLocal(int n, int start, int *sum) {
  int a[N];
  memset(a, start, sizeof a);
  BUMP("omp target");
#pragma omp target map(to : a) map(sum[ : n])
  sum[0] += a[0] & 255;
}

// Other objects come to lie at the same addresses.
NOINLINE static void reusedMemory() {
  int n = Size, *sum = ramp(n);
  for (int step = 0; step < 4; step++) {
    useLocal(n, step, sum);
    int *a = NEW(int, n);
    BUMP("omp target map(a[:n])");
#pragma omp target map(to : a[ : n]) map(sum[ : n])
    sum[1] += a[n - 1];
    free(a);
  }
  CHECK(sum[0] == 10 && sum[1] == 5);
}

NOINLINE static void descend(int depth, int n, int *a) {
  BUMP("omp target map(a[:n])");
  if (depth)
    descend(depth - 1, n, a);
  CHECK(a[0] >= 3);
  BUMP("omp target map(a[:n])");
}

NOINLINE static void recursion() {
  int *a = ramp(Size);
  descend(Size / 128, Size, a);
  CHECK(a[0] == 6);
}

// Each frame has a table, which must be small.
NOINLINE static void dive(int depth, int n, int *a) {
  if (depth)
    dive(depth - 1, n, a);
  for (int step = depth; step < n / 128; step++)
    BUMP("omp target map(a[:n])");
}

NOINLINE static void deepRecursion() {
  int *a = ramp(Size);
  dive(8000, Size, a);
  CHECK(a[0] == 3);
}

NOINLINE static void text() {
  int n = Size;
  char *word = NEW(char, n), line[8];
  for (int step = 0; step < 3; step++) {
#pragma omp target map(word[ : n])
    word[step] = 'a' + step;
    snprintf(line, sizeof line, "<%s>", word);
  }
  CHECK(!strcmp(line, "<abc>"));
}

// Without the plugin, neither finds the buffer present.
NOINLINE static void updates() {
  int n = Size, *a = ramp(n);
  for (int step = 0; step < 3; step++) {
    BUMP("omp target map(a[:n])");
#pragma omp target update to(a[1 : n / 2])
    BUMP("omp target map(a[:n])");
#pragma omp target update from(a[ : n]) if (step)
  }
  CHECK(a[1] == 7);
}

// This device can use the host's memory, as a GPU can use managed memory.
NOINLINE static void hostAddress() {
  int n = Size, *a = ramp(n), *same = a + Size - N;
  for (int step = 0; step < 3; step++) {
    BUMP("omp target map(a[:n])");
#pragma omp target is_device_ptr(same)
    same[0] *= 2;
  }
  CHECK(a[0] == 14);
}

int main() {
  RUN(alreadyPresent), RUN(partlyPresent), RUN(modifiers), RUN(overlapping);
  RUN(scribbled), RUN(privateCopy), RUN(mapper), RUN(structMembers);
  RUN(devices), RUN(deferred), RUN(earlyExits), RUN(jumps), RUN(reusedMemory);
  RUN(recursion), RUN(deepRecursion), RUN(text), RUN(updates), RUN(hostAddress);
  return ok();
}
