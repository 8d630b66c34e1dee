//===- IdleThreads.h - Barriers for a part of a block -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A block's barrier waits for all its threads, but `num_threads` and `if` may
/// leave some out of a region. If those have nothing left to do they exit, and
/// stop counting. Otherwise they attend each of the region's barriers, until
/// the first thread says that there are no more:
///
///   if (thread < size) {                    } else {
///     if (thread == 0) done = false;          do {
///     ...; barrier(); barrier(); ...            barrier();
///     if (thread == 0) done = true;             stop = done;
///     barrier(); barrier();                     barrier();
///                                             } while (!stop);
///
/// The second barrier of each pair keeps `done` still while it is read. A team
/// that fills its block does none of this.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_IDLETHREADS_H
#define SLIPSTREAM_DEVICE_LOWERING_IDLETHREADS_H

#include "Analysis/KernelModel.h"
#include "Target/GPUTarget.h"

namespace slipstream {

/// A barrier of the outermost region, whose team has \p Size threads. \p Model
/// is null outside a kernel.
void createTeamBarrier(llvm::IRBuilderBase &B, const GPUTarget &Target,
                       const KernelModel *Model, llvm::Value *Size);

/// Moves \p B to where the first \p Size threads run a region, while the others
/// attend its barriers. With \p OnlyReduces, a team of one warp has none.
void guardRegionWithBarriers(llvm::IRBuilderBase &B, const GPUTarget &Target,
                             llvm::Value *Size, bool OnlyReduces);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_IDLETHREADS_H
