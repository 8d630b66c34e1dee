// Atomic updates, captures, comparisons, reads and writes lose nothing.
#include "../check.h"

enum { n = 1000, bins = 7 };

int main(void) {
  int histogram[bins] = {0};
  unsigned long long bits = 0;
  double total = 0;
  float falling = 0;
#pragma omp target teams distribute parallel for map(histogram, bits, total,   \
                                                         falling)
  for (int i = 0; i < n; i++) {
#pragma omp atomic
    histogram[i % bins]++;
#pragma omp atomic update
    bits |= 1ULL << i % 64;
#pragma omp atomic
    total += i;
#pragma omp atomic
    falling -= 0.5f;
  }
  for (int b = 0; b < bins; b++)
    CHECK(histogram[b] == (n - b + bins - 1) / bins);
  CHECK(bits == ~0ULL && total == n * (n - 1) / 2 && falling == -n / 2);

  int next = 0, tickets[n] = {0};
#pragma omp target teams distribute parallel for collapse(2) num_teams(3)      \
    thread_limit(32) map(next, tickets)
  for (int i = 0; i < n / 10; i++)
    for (int j = 0; j < 10; j++) {
      int ticket;
#pragma omp atomic capture
      ticket = next++;
      tickets[ticket]++;
    }
  CHECK(next == n);
  for (int i = 0; i < n; i++)
    CHECK(tickets[i] == 1);

  int largest = 0, found = -1, constant = 5, copies[n];
  long product = 1;
#pragma omp target parallel for map(largest, found, constant, product, copies)
  for (int i = 0; i < n; i++) {
    int value = i * 37 % n;
#pragma omp atomic compare
    if (largest < value) {
      largest = value;
    }
#pragma omp atomic read
    copies[i] = constant;
    if (i % 50 == 0) {
#pragma omp atomic
      product *= 3;
    }
    if (i == 777) {
#pragma omp atomic write
      found = i;
    }
  }
  CHECK(largest == n - 1 && found == 777 && product == 3486784401);
  for (int i = 0; i < n; i++)
    CHECK(copies[i] == 5);
  return ok();
}
