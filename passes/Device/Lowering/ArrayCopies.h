//===- ArrayCopies.h - A block's copies of arrays ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits a reduction of arrays, to which each thread of a block brings a
/// part. A block keeps one copy of an array that atomics update, and adds that
/// to the original by atomics. Of any other variable it keeps a copy for each
/// warp.
///
/// It combines those with a thread for each element, and leaves a record. The
/// last team of a group to do so combines the group's records, and the last
/// group the groups' results. So no team waits, and the order is always the
/// same.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_ARRAYCOPIES_H
#define SLIPSTREAM_DEVICE_LOWERING_ARRAYCOPIES_H

#include "Analysis/KernelModel.h"
#include "Device/Lowering/Updates.h"
#include "Target/GPUTarget.h"

namespace slipstream {

struct PlannedVariable : ReductionVariable {
  /// Set if the threads need no copies of their own.
  std::optional<ArrayUpdates> Updated;
  /// Otherwise atomics go to the original, and a warp's copy is a record.
  bool IsInSharedMemory = false;
  /// 0 if the variable needs none.
  unsigned RecordsPerTeam = 0;
  /// The bytes that earlier variables take of each record.
  uint64_t RecordOffset = 0;

  bool isAtomic() const { return Updated && Updated->Operator.getAtomic(); }
};

struct ArrayPlan {
  /// The most teams with records that the launch's counter can tell apart.
  static constexpr unsigned MaxTeams = 1024;

  llvm::SmallVector<PlannedVariable, 2> Variables;
  /// All threads pass here before the first update, if there is any.
  llvm::Instruction *Begin = nullptr;
  unsigned MaxWarps = 0;
};

/// Replaces the reduction \p Call, and the loops over its arrays.
void emitArrayReduction(llvm::CallInst &Call, const ArrayPlan &Plan,
                        const KernelModel &Model, const GPUTarget &Target);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_ARRAYCOPIES_H
