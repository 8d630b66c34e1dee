//===- Team.h - Control variables as values ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The device runtime keeps the nesting level and the team's size in shared
/// memory. Lowered code keeps them in SSA values, and passes them on to the
/// helpers that ask for them.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_TEAM_H
#define SLIPSTREAM_DEVICE_LOWERING_TEAM_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/IRBuilder.h"

namespace slipstream {

/// Where a thread stands, as three i32s. Only the outermost parallel region has
/// more than one thread, so every query follows from these.
struct Team {
  /// The number of parallel regions around the code.
  llvm::Value *Level;
  /// The thread's number and its team's size at level 1; 0 and 1 outside.
  llvm::Value *OuterThread, *OuterSize;

  static Team getSequential(llvm::IRBuilderBase &B) {
    return {B.getInt32(0), B.getInt32(0), B.getInt32(1)};
  }

  /// The team of a region that this one's thread starts, and runs alone.
  Team createNested(llvm::IRBuilderBase &B) const;

  /// The thread's number and its team's size at \p AtLevel, if there is one.
  llvm::Value *createThreadNum(llvm::IRBuilderBase &B,
                               llvm::Value *AtLevel) const;
  llvm::Value *createSize(llvm::IRBuilderBase &B, llvm::Value *AtLevel) const;

  llvm::Value *createThreadNum(llvm::IRBuilderBase &B) const {
    return createThreadNum(B, Level);
  }
  llvm::Value *createSize(llvm::IRBuilderBase &B) const {
    return createSize(B, Level);
  }
};

/// Copies of helpers that take the Team as extra parameters. One copy serves
/// all kernels, and the original stays for callers that use the runtime.
class TeamPassingClones {
public:
  /// Makes \p Call, a call of \p Callee, pass \p T to the copy instead.
  void redirect(llvm::CallInst &Call, llvm::Function &Callee, const Team &T);

  /// A copy that still calls the runtime, or null if none is left.
  llvm::Function *takePending() {
    return Pending.empty() ? nullptr : Pending.pop_back_val();
  }

  bool contains(const llvm::Function *F) const { return Made.contains(F); }

  static Team getTeam(llvm::Function &Clone);

private:
  llvm::Function &getClone(llvm::Function &Original);

  llvm::DenseMap<llvm::Function *, llvm::Function *> Clones;
  llvm::SmallPtrSet<const llvm::Function *, 8> Made;
  llvm::SmallVector<llvm::Function *> Pending;
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_TEAM_H
