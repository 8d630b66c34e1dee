//===- ArrayReductions.h - Reductions of arrays -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The front end gives each thread three copies of a reduction's array, and has
/// single threads walk them. Here each variable accumulates in the first of
/// these ways that suits it:
///
/// - Integer updates are atomics on one copy a block in shared memory, or on
///   the original if it is too large for that.
/// - Other updates go to one copy a warp, in a fixed order. The warps' copies
///   are in shared memory, or else in the launch's records.
/// - For any other use, a thread keeps one copy, and combines it into its
///   warp's at the end.
///
/// All this needs the front end's own code, with the kernel's loops in view, so
/// the reduction stays a call until those are lowered. What is not recognised
/// then goes the way of scalars, with whole copies.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_ARRAYREDUCTIONS_H
#define SLIPSTREAM_DEVICE_LOWERING_ARRAYREDUCTIONS_H

#include "Analysis/KernelModel.h"
#include "Device/Lowering/PrivateCopies.h"
#include "Device/Lowering/Team.h"
#include "Target/GPUTarget.h"

namespace slipstream {

/// Lets fewer teams work if their records are large.
KernelModel limitTeamsForRecords(KernelModel Model, const GPUTarget &Target);

/// Returns whether \p Call is left for lowerArrayReductions, in which case a
/// copy may have replaced it. \p Model is null unless it is in a kernel.
bool deferArrayReduction(llvm::CallInst &Call, const KernelModel *Model,
                         const Team &T, const RuntimeUseAnalysis::Result &Uses);

void lowerArrayReductions(const KernelModel &Model, const GPUTarget &Target,
                          const RuntimeUseAnalysis::Result &Uses,
                          CleanUpFunction CleanUp);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_ARRAYREDUCTIONS_H
