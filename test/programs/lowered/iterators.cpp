// Loops over pointers, iterators and ranges.
#include "../check.h"

enum { Count = 600 };

/// Walks over the multiples of 3.
struct Iterator {
  using difference_type = long;
  long Position;

  long operator*() const { return 3 * Position; }
  Iterator &operator++() { return *this += 1; }
  Iterator &operator+=(long N) {
    Position += N;
    return *this;
  }
  Iterator &operator-=(long N) { return *this += -N; }
  Iterator operator+(long N) const { return {Position + N}; }
  long operator-(Iterator Other) const { return Position - Other.Position; }
  bool operator<(Iterator Other) const { return Position < Other.Position; }
  bool operator>(Iterator Other) const { return Position > Other.Position; }
  bool operator!=(Iterator Other) const { return Position != Other.Position; }
};

struct Range {
  long First, Last;
  Iterator begin() const { return {First}; }
  Iterator end() const { return {Last}; }
};

struct Cell {
  int Hits, Padding[2];
};

template <typename F> static void verify(Cell *Cells, F IsVisited) {
  for (int I = 0; I < Count; I++) {
    CHECK(Cells[I].Hits == IsVisited(I));
    Cells[I].Hits = 0;
  }
}

int main() {
  Cell *Cells = NEW(Cell, Count);

#pragma omp target teams distribute parallel for map(Cells[ : Count])
  for (Cell *P = Cells; P < Cells + Count; P++)
    P->Hits++;
  verify(Cells, [](int) { return true; });

#pragma omp target parallel for map(Cells[ : Count])
  for (Cell *P = Cells + Count - 1; P > Cells + 4; P -= 2)
    P->Hits++;
  verify(Cells, [](int I) { return I > 4 && I % 2; });

  Iterator Begin{10}, End{Count / 3};
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(32) \
    map(Cells[ : Count])
  for (Iterator It = Begin; It < End; ++It)
    Cells[*It].Hits++;
  verify(Cells, [](int I) { return I >= 30 && I % 3 == 0; });

#pragma omp target parallel for map(Cells[ : Count])
  for (Iterator It = End; It > Begin; It -= 5)
    Cells[*It - 1].Hits++;
  verify(Cells, [](int I) { return I > 30 && I % 15 == 14; });

  Range Multiples{0, 150};
#pragma omp target parallel for map(Cells[ : Count])
  for (long I : Multiples)
    Cells[I].Hits++;
  verify(Cells, [](int I) { return I < 450 && I % 3 == 0; });

  Cell Array[Count] = {};
#pragma omp target parallel for map(Array)
  for (Cell &C : Array)
    C.Hits++;
  verify(Array, [](int) { return true; });
  return ok();
}
