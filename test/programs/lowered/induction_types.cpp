// Every integer induction type, in both directions and at its limits.
#include "../check.h"
#include <limits>

enum { Trips = 37 };
static int Hits[Trips];
static unsigned long long Values[Trips];

template <typename T> static void verify(T First, long long Step) {
  for (int K = 0; K < Trips; K++) {
    CHECK(Hits[K] == 1);
    CHECK(Values[K] == (unsigned long long)First + K * Step);
    Hits[K] = 0;
  }
}

/// Covers [Low, Low + Trips * Step], whose far end only stops the loop.
template <typename T> static void sweep(T Low, int Step) {
  T High = Low + T(Trips) * Step;
#pragma omp target teams distribute parallel for map(Hits, Values)
  for (T I = Low; I < High; I += Step) {
    Hits[(I - Low) / Step]++;
    Values[(I - Low) / Step] = I;
  }
  verify(Low, Step);

#pragma omp target teams distribute parallel for simd num_teams(2)             \
    thread_limit(5) map(Hits, Values)
  for (T I = High; I >= T(Low + 1); I -= Step) {
    Hits[(High - I) / Step]++;
    Values[(High - I) / Step] = I;
  }
  verify(High, -Step);
}

template <typename T> static void check() {
  constexpr T Min = std::numeric_limits<T>::min();
  constexpr T Max = std::numeric_limits<T>::max();
  for (int Step = 1; Step <= 3; Step += 2) {
    sweep<T>(Min, Step);
    sweep<T>(Max - Trips * Step, Step);
    sweep<T>(Min / 2 + Max / 2 - 20, Step);
  }
}

int main() {
  check<char>();
  check<unsigned char>();
  check<short>();
  check<unsigned short>();
  check<int>();
  check<unsigned>();
  check<long long>();
  check<unsigned long long>();
  return ok();
}
