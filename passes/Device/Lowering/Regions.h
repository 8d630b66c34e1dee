//===- Regions.h - Where regions start and end ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Once a kernel's parallel regions are inlined, marks tell their code from the
/// sequential code around them. Each mark ends up as a barrier, if it needs to.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_REGIONS_H
#define SLIPSTREAM_DEVICE_LOWERING_REGIONS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace slipstream {

/// Each leaves \p B inside the region.
void markRegionStart(llvm::IRBuilderBase &B);
void markRegionEnd(llvm::IRBuilderBase &B);

/// Unmarks the region of a `distribute parallel for`, whose loop over chunks is
/// \p ChunkLoop: OpenMP does not order one chunk after another.
void unmarkCompositeRegion(const llvm::Loop &ChunkLoop);

/// Whether \p I follows the start of a region with no branch between, so that
/// every thread of the block runs it.
bool startsRegion(const llvm::Instruction &I);

llvm::SmallVector<llvm::CallInst *> findRegionMarks(llvm::Function &Kernel);

using SequentialCode = llvm::SetVector<llvm::Instruction *>;

/// The instructions outside the marked regions, without the marks.
SequentialCode findSequentialCode(llvm::Function &Kernel);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_REGIONS_H
