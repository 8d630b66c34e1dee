//===- RegionBarriers.h - Barriers around regions ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The runtime has threads wait for each other where a parallel region starts
/// and where it ends. That only matters if the code on the far side touches
/// memory that threads share, so lowering marks those places and decides
/// afterwards.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_REGIONBARRIERS_H
#define SLIPSTREAM_DEVICE_LOWERING_REGIONBARRIERS_H

#include "Target/GPUTarget.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace slipstream {

/// Marks the start and the end of a region, and leaves \p B between them.
void markRegion(llvm::IRBuilderBase &B);

/// Unmarks the region of a `distribute parallel for`, whose loop over chunks is
/// \p ChunkLoop: OpenMP does not order one chunk after another.
void unmarkCompositeRegion(const llvm::Loop &ChunkLoop);

/// Turns each mark that orders something into a barrier, and erases the rest.
void placeRegionBarriers(llvm::Function &Kernel, const GPUTarget &Target,
                         bool Aligned);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_REGIONBARRIERS_H
