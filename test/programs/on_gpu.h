// For cases that the x86-64 offload target gets wrong without the plugin too.
#pragma once

static inline int on_gpu(void) {
  int result = 0;
#pragma omp target parallel map(result) num_threads(1)
  {
    result = 0;
#if defined(__NVPTX__) || defined(__AMDGPU__)
    result = 1;
#endif
  }
  return result;
}
