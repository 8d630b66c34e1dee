// Code between parallel regions runs once a team, and its results are shared by
// the team.
#include "../check.h"
#pragma omp declare target
__attribute__((noinline, weak)) int take_ticket(int *counter) {
  int ticket;
#pragma omp atomic capture
  ticket = ++*counter;
  return ticket;
}
#pragma omp end declare target
int main(void) {
  enum { rows = 50, columns = 70 };
  int counter = 0, out[rows][columns];
#pragma omp target teams distribute map(counter) map(from : out)
  for (int r = 0; r < rows; r++) {
    int ticket = take_ticket(&counter), row[columns];
#pragma omp parallel for
    for (int c = 0; c < columns; c++)
      row[c] = ticket * 1000 + c;
    row[0] += 500;
#pragma omp parallel for
    for (int c = 0; c < columns; c++)
      out[r][c] = row[columns - 1 - c] - ticket * 1000;
  }
  CHECK(counter == rows);
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < columns; c++)
      CHECK(out[r][c] == (c == columns - 1 ? 500 : columns - 1 - c));
  return ok();
}
