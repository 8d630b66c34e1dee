//===- ExpandCalls.h - Runtime calls as plain code --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Replaces each runtime call of a function by what it means for a known Team.
/// A kernel's outline and outermost regions are inlined into it on the way, so
/// that its loops end up in one function. Loop schedules and the ends of
/// regions are left as placeholders, for the later steps of the lowering.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_EXPANDCALLS_H
#define SLIPSTREAM_DEVICE_LOWERING_EXPANDCALLS_H

#include "Analysis/KernelModel.h"
#include "Device/Lowering/Team.h"
#include "Target/GPUTarget.h"

namespace slipstream {

/// What the expansions of all functions of a module share.
struct ExpansionContext {
  const GPUTarget &Target;
  const RuntimeUseAnalysis::Result &Uses;
  TeamPassingClones Clones;
  /// Inlined for the last time, and to be erased when the pass ends.
  llvm::SmallVector<llvm::Function *> Emptied;
  llvm::SmallPtrSet<const llvm::Function *, 16> Prepared;
};

void expandKernel(const KernelModel &Model, ExpansionContext &Context);

/// Expands a copy that Context.Clones has made.
void expandClone(llvm::Function &Clone, ExpansionContext &Context);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_EXPANDCALLS_H
