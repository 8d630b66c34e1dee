// Times what a pass could gain by deferring transfers and launches, with each
// way written by hand. Prints medians in microseconds.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Repeats = 41, Launches = 126 };
static char *Buffer;
static size_t Bytes;
static long Steps;

static void work(void) {
  for (volatile long step = 0; step < Steps; step++)
    ;
}

static void copyThenWork(void) {
#pragma omp target update to(Buffer[ : Bytes])
  work();
}

static void copyInTask(void) {
#pragma omp target update to(Buffer[ : Bytes]) nowait
  work();
#pragma omp taskwait
}

static void copyAsync(void) {
  int device = omp_get_default_device();
  omp_target_memcpy_async(omp_get_mapped_ptr(Buffer, device), Buffer, Bytes, 0,
                          0, device, omp_get_initial_device(), 0, NULL);
  work();
#pragma omp taskwait
}

static void launchAndWait(void) {
  char *data = Buffer;
  for (int i = 0; i < Launches; i++) {
#pragma omp target
    data[0]++;
  }
}

static void launchInTasks(void) {
  char *data = Buffer;
  for (int i = 0; i < Launches; i++) {
#pragma omp target nowait depend(inout : data[0])
    data[0]++;
  }
#pragma omp taskwait
}

static int compare(const void *a, const void *b) {
  double difference = *(const double *)a - *(const double *)b;
  return (difference > 0) - (difference < 0);
}

static double measure(void (*run)(void)) {
  double times[Repeats];
  for (int i = 0; i < Repeats; i++) {
    double start = omp_get_wtime();
    run();
    times[i] = 1e6 * (omp_get_wtime() - start);
  }
  qsort(times, Repeats, sizeof *times, compare);
  return times[Repeats / 2];
}

int main(void) {
  enum { Largest = 1 << 25, Sample = 100000 };
  Buffer = memset(malloc(Largest), 1, Largest);
#pragma omp target enter data map(to : Buffer[ : Largest])
  Steps = Sample;
  double step = measure(work) / Sample;
  printf("%9s %9s %9s %9s %9s\n", "bytes", "host work", "in order", "task",
         "async");
  for (Bytes = 1 << 13; Bytes <= Largest; Bytes *= 16) {
    Steps = 0;
    // Overlap gains most if the work takes as long as the copy.
    double copy = measure(copyThenWork);
    for (int share = 0; share <= 1; share++) {
      Steps = share * copy / step;
      double inOrder = measure(copyThenWork), inTask = measure(copyInTask);
      printf("%9zu %9.1f %9.1f %9.1f %9.1f\n", Bytes, share * copy, inOrder,
             inTask, measure(copyAsync));
    }
  }
  double waiting = measure(launchAndWait);
  printf("%d launches: %.0f with a wait each, %.0f as tasks\n", Launches,
         waiting, measure(launchInTasks));
}
