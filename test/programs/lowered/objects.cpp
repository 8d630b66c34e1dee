// C++ objects in the private clauses, lambdas, templates and member functions.
#include "../check.h"

enum { Count = 300 };

struct Pair {
  int First, Second;
  Pair() : First(1), Second(2) {}
  Pair(int First, int Second) : First(First), Second(Second) {}
  int sum() const { return First + Second; }
};

/// Adds to its target when it goes out of scope.
class Deferred {
public:
  Deferred(int &Target, int Amount) : Target(Target), Amount(Amount) {}
  ~Deferred() { Target += Amount; }

private:
  int &Target;
  int Amount;
};

template <typename F> static void forAll(int N, F Body) {
#pragma omp target teams distribute parallel for firstprivate(Body)
  for (int I = 0; I < N; I++)
    Body(I);
}

template <int Power, typename T> static T power(const T &X) {
  if constexpr (Power == 0)
    return 1;
  else
    return X * power<Power - 1>(X);
}

struct Field {
  int Values[Count] = {}, Scale = 3;

  void fill() {
#pragma omp target teams distribute parallel for map(this[ : 1])
    for (int I = 0; I < Count; I++)
      Values[I] = Scale * power<2>(I);
  }
};

void ramp(int *Device, Pair Start) {
  forAll(Count, [=](int I) { Device[I] = I + Start.First; });
  forAll(Count, [=](int I) { Device[I] *= 2; });
}

int main() {
  int *Out = NEW(int, Count);
  Pair Fresh(7, 7), Copied(10, 20), Last;
#pragma omp target teams distribute parallel for private(Fresh)                \
    firstprivate(Copied) lastprivate(Last) num_teams(2) thread_limit(32)       \
    map(Last, Out[ : Count])
  for (int I = 0; I < Count; I++) {
    Deferred Later(Out[I], I);
    Out[I] = Fresh.sum() + Copied.sum();
    Last = Pair(I, 5);
  }
  CHECK(Last.sum() == Count + 4);
  for (int I = 0; I < Count; I++)
    CHECK(Out[I] == I + 33);

#pragma omp target teams distribute parallel for map(Out[ : Count])
  for (int I = 0; I < Count; I++) {
    int Total = 0;
    auto Add = [&](auto Term) { Total += Term * I; };
    Add(2);
    Add(3L);
    Out[I] = [=] { return Total + 1; }();
  }
  for (int I = 0; I < Count; I++)
    CHECK(Out[I] == 5 * I + 1);

#pragma omp target data map(Out[ : Count])
#pragma omp target data use_device_ptr(Out)
  ramp(Out, Copied);
  for (int I = 0; I < Count; I++)
    CHECK(Out[I] == 2 * I + 20);

  Field F;
  F.fill();
  for (int I = 0; I < Count; I++)
    CHECK(F.Values[I] == 3 * I * I);
  return ok();
}
