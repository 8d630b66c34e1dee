#pragma omp declare target
int triple(int x) { return 3 * x; }
#pragma omp end declare target
