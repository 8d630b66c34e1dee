//===- LowerKernels.h - Kernels without the runtime -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Clang compiles a `target teams distribute parallel for` into two loops
/// around calls to a general device runtime, which keeps its control variables
/// in shared memory and has the block wait at barriers for every chunk:
///
///   __kmpc_target_init(...);
///   __kmpc_distribute_static_init(&lower, &upper, &stride);
///   for (; lower <= last; lower += stride, upper += stride)
///     __kmpc_parallel_51(region, {lower, upper, ...}); // inner loop
///
/// This pass turns such a kernel into what a CUDA programmer writes:
///
///   for (i = block * size + thread; i <= last; i += blocks * size)
///     ...
///
/// Kernels with reductions, or with sequential code around their regions, are
/// freed of the runtime too. The pass decides for all kernels first, and then
/// rewrites each in the steps of Lowering/. A kernel keeps its name and its
/// parameters and is right for any grid, so any host object may launch it.
///
///   opt -load-pass-plugin=P -passes=slip-lower-kernels -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERKERNELS_H
#define SLIPSTREAM_DEVICE_LOWERKERNELS_H

#include "Analysis/Selection.h"
#include "Device/Lowering/Limits.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

struct LowerKernelsOptions {
  bool Flatten = true;
  bool WarpTeams = true;
  bool Simd = true;
  bool Summary = true;
  unsigned StackLimit = DefaultStackLimit;
  KernelSelection Selection;
  unsigned MaxInstructions = DefaultMaxInstructions;

  ParameterTable parameters();
};

struct LowerKernelsPass
    : PassWithOptions<LowerKernelsPass, LowerKernelsOptions> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERKERNELS_H
