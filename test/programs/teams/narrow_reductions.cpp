// Reductions keep the last bytes of an aggregate that ends inside a word.
// Stock LLVM loses them while it compiles.
#include "../check.h"

enum { n = 333 };

struct Odd {
  unsigned char bytes[7];
  void add(const Odd &other) {
    for (int k = 0; k < 7; k++)
      bytes[k] += other.bytes[k];
  }
};
#pragma omp declare reduction(add:Odd : omp_out.add(omp_in))                   \
    initializer(omp_priv = {})

int main() {
  Odd counts = {};
  short narrow[3] = {0};
#pragma omp target teams distribute parallel for thread_limit(100)             \
    reduction(add : counts) reduction(+ : narrow)
  for (int i = 0; i < n; i++) {
    counts.bytes[i % 7]++;
    narrow[i % 3]--;
  }
  for (int k = 0; k < 7; k++)
    CHECK(counts.bytes[k] == (n - k + 6) / 7);
  for (short sum : narrow)
    CHECK(sum == -n / 3);
  return ok();
}
