//===- ShapeLaunches.h - Launch kernels as their summary says ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The host asks for a block for each iteration of a `teams distribute`, for
/// one thread a block if that is also `simd`, and for one thread in all for
/// `target` around `loop`. A kernel that has been spread over threads needs
/// more threads and fewer blocks.
///
/// This pass changes each launch as the summaries of the embedded device images
/// advise. It leaves the choice of the grid with the runtime, so that the
/// `OMP_*` variables keep their meaning.
///
///   opt -load-pass-plugin=P -passes=slip-shape-launches -S host.ll
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_SHAPELAUNCHES_H
#define SLIPSTREAM_HOST_SHAPELAUNCHES_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

class ShapeLaunchesPass : public llvm::PassInfoMixin<ShapeLaunchesPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_SHAPELAUNCHES_H
