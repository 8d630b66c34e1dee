//===- FlattenLoops.h - One loop for each construct -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Replaces the Schedules of a function by arithmetic. Where each thread takes
/// one iteration at a time, the loops around it become the one that a CUDA
/// programmer writes:
///
///   for (i = block * size + thread; i < end; i += blocks * size)
///
/// A schedule with larger chunks, and loops that are not recognised, keep their
/// shape.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_FLATTENLOOPS_H
#define SLIPSTREAM_DEVICE_LOWERING_FLATTENLOOPS_H

#include "Analysis/KernelModel.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

enum class LoopForm {
  /// The function shares no loop among threads or teams.
  None,
  Flat,
  /// Some loop still goes from chunk to chunk.
  Chunked,
};

/// With \p Flatten false, all loops keep their shape. \p Model is null unless
/// \p F is a kernel.
LoopForm lowerSchedules(llvm::Function &F, const KernelModel *Model,
                        llvm::FunctionAnalysisManager &FAM, bool Flatten);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_FLATTENLOOPS_H
