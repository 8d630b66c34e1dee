// Each benchmark is three files. NAME.h has main, which sets the data up and
// checks the result; NAME.c and NAME.cu do the work between, in OpenMP and in
// CUDA. The timer calls main many times in one process, so main frees what it
// allocates and keeps no state.
#pragma once
#include "../../test/programs/check.h"

// Marks a function that both kernels and checks call.
#ifdef __CUDACC__
#define PORTABLE static inline __host__ __device__
#else
#define PORTABLE static inline
#endif
