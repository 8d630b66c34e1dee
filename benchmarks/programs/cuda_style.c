// Many ports from CUDA are written this way: teams, one parallel region, a
// team-local array, barriers.
#include "cuda_style.h"
#include <omp.h>

static void reverse_tiles(int tiles, int *a) {
  int n = tiles * width;
#pragma omp target teams num_teams(tiles) thread_limit(width) map(a[ : n])
  {
    int tile[width];
#pragma omp parallel num_threads(width)
    {
      int threads = omp_get_num_threads();
      for (int t = omp_get_team_num(); t < tiles; t += omp_get_num_teams()) {
        for (int i = omp_get_thread_num(); i < width; i += threads)
          tile[i] = a[t * width + i];
#pragma omp barrier
        for (int i = omp_get_thread_num(); i < width; i += threads)
          a[t * width + i] = tile[width - 1 - i];
#pragma omp barrier
      }
    }
  }
}
