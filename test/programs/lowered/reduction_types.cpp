// Reductions of every operator, and of types of every width and layout.
#include "../check.h"
#include <complex>

enum { n = 333 };

template <class T> static void arithmetic() {
  T sum = 3, product = 2, low = 100, high = -100, all = 1, any = 0;
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(70) \
    reduction(+ : sum) reduction(* : product) reduction(min : low)             \
    reduction(max : high) reduction(&& : all) reduction(|| : any)
  for (int i = 0; i < n; i++) {
    T value = i * 37 % 101 - 50;
    sum += i % 3 == 0;
    product *= i % 111 == 69 ? 3 : 1;
    low = value < low ? value : low;
    high = value > high ? value : high;
    all = all && i != 200;
    any = any || i == n - 1;
  }
  CHECK(sum == 114 && product == 54 && low == -50 && high == 50);
  CHECK(all == 0 && any == 1);
}

static void bits() {
  unsigned char mask = 0xff;
  unsigned short seen = 0x8000;
  unsigned long long hash = 1, expected = 1;
  bool found = false;
#pragma omp target teams distribute parallel for reduction(& : mask)           \
    reduction(| : seen, found) reduction(^ : hash)
  for (int i = 0; i < n; i++) {
    mask &= ~(1 << i / 60);
    seen |= 1 << i / 30;
    found |= i == 65;
    hash ^= i * 0x9e3779b97f4a7c15ULL;
  }
  for (int i = 0; i < n; i++)
    expected ^= i * 0x9e3779b97f4a7c15ULL;
  CHECK(mask == 0xc0 && seen == 0x8fff && found && hash == expected);
}

// With a plain `+`, the host would need libatomic.
#pragma omp declare reduction(sum : _Complex float : omp_out += omp_in)

static void complex_numbers() {
  _Complex float builtin = 1;
  std::complex<double> library(0, 2);
#pragma omp target teams distribute parallel for reduction(sum : builtin)      \
    reduction(+ : library)
  for (int i = 0; i < n; i++) {
    builtin += (_Complex float){2, -1};
    library += std::complex<double>(i, 1);
  }
  CHECK(__real__ builtin == 1 + 2 * n && __imag__ builtin == -n);
  CHECK(library == std::complex<double>(n * (n - 1) / 2, n + 2));
}

struct Padded {
  char tag;
  double value;
  short index;
};
#pragma omp declare reduction(best:Padded : omp_out =                          \
                                  omp_in.value > omp_out.value ? omp_in        \
                                                               : omp_out)      \
    initializer(omp_priv = {0, -1, 0})

static void user_defined() {
  Padded top = {0, -1, 0};
#pragma omp target teams distribute parallel for thread_limit(100)             \
    reduction(best : top)
  for (int i = 0; i < n; i++) {
    if (double value = (i + 100) % n; value > top.value)
      top = {(char)(i % 100), value, (short)i};
  }
  CHECK(top.tag == 32 && top.value == n - 1 && top.index == 232);
}

static void arrays() {
  int whole[5] = {0}, part[6] = {0};
  short narrow[4] = {0};
#pragma omp target teams distribute parallel for map(part)                     \
    reduction(+ : whole, narrow, part[2 : 3])
  for (int i = 0; i < n; i++) {
    whole[i % 5]++;
    narrow[1 + i % 3]--;
    part[2 + i % 3] += 2;
  }
  for (int k = 0; k < 5; k++)
    CHECK(whole[k] == (n - k + 4) / 5);
  for (int k = 0; k < 3; k++)
    CHECK(narrow[1 + k] == -n / 3 && part[2 + k] == 2 * n / 3);
  CHECK(part[0] == 0 && part[1] == 0 && part[5] == 0);
}

int main() {
  arithmetic<signed char>();
  arithmetic<short>();
  arithmetic<long>();
  arithmetic<float>();
  arithmetic<double>();
  bits();
  complex_numbers();
  user_defined();
  arrays();
  return ok();
}
