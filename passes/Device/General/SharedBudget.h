//===- SharedBudget.h - Room in shared memory -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A kernel pays for the shared variables of every function that it reaches. To
/// keep the sum linear, a function that several kernels reach counts for all.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_SHAREDBUDGET_H
#define SLIPSTREAM_DEVICE_GENERAL_SHAREDBUDGET_H

#include "Analysis/KernelInfo.h"

namespace slipstream {

class SharedBudget {
public:
  /// Starts with the program's own variables.
  SharedBudget(llvm::Module &M, const KernelInfoAnalysis::Result &Info,
               uint64_t Limit);

  /// Takes room for a variable that \p F uses, if every kernel has it.
  bool take(const llvm::Function &F, uint64_t Size);

private:
  void charge(const llvm::Function *Kernel, uint64_t Size);

  const KernelInfoAnalysis::Result &Info;
  uint64_t Limit;
  /// What all kernels are charged, and the most that any has on top of that.
  uint64_t Common = 0, Largest = 0;
  llvm::DenseMap<const llvm::Function *, uint64_t> Own;
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_SHAREDBUDGET_H
