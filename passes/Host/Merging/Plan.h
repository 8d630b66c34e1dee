//===- Plan.h - How one team runs several regions ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Decides whether one team can run a span of code that has parallel regions in
/// it, and how. Nothing here changes the IR.
///
/// Every thread follows the span's branches and repeats its loads and
/// arithmetic. Only the primary thread stores, except to variables of which
/// each thread can keep a copy. Barriers separate the accesses that may
/// conflict, so all threads load the same values, take the same branches and
/// meet the same barriers.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_MERGING_PLAN_H
#define SLIPSTREAM_HOST_MERGING_PLAN_H

#include "Analysis/Footprint.h"
#include <string>
#include <variant>

namespace llvm {
class Loop;
} // namespace llvm

namespace slipstream {

/// Bounds the work on one plan.
inline constexpr unsigned MaxMergedRegions = 32;

/// Marks the body of a region that merging made.
inline constexpr llvm::StringLiteral MergedAttribute = "slipstream-merged";

struct MergePlan {
  /// The blocks of a loop, from its header on. If there are none, the span runs
  /// from the first region to the last, within one block.
  llvm::SmallVector<llvm::BasicBlock *> LoopBlocks;
  llvm::SmallVector<Fork, 4> Regions;
  /// The locals that each thread keeps a copy of.
  llvm::SmallPtrSet<const llvm::Value *, 4> Copied;
  /// What only the primary thread runs.
  llvm::SmallVector<llvm::Instruction *> Guarded;
  /// What has a barrier ahead of it.
  llvm::SmallVector<llvm::Instruction *> AfterBarrier;
};

struct MergeRefusal {
  /// Follows "because".
  std::string Reason;
  llvm::StringRef Cure;
};

using MergeDecision = std::variant<MergePlan, MergeRefusal>;

/// \p Regions are consecutive in one block.
MergeDecision planNeighbours(llvm::ArrayRef<Fork> Regions, Footprints &Memory);
/// \p L has a region in it.
MergeDecision planLoop(llvm::Loop &L, Footprints &Memory);

} // namespace slipstream

#endif // SLIPSTREAM_HOST_MERGING_PLAN_H
