//===- Outlined.h - Outlined code on any kind of device ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A GPU's runtime and the host's, which the x86-64 offload target uses, have
/// different routines for the same constructs. Analyses of what a kernel does
/// with memory need not tell them apart.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_OUTLINED_H
#define SLIPSTREAM_OPENMP_OUTLINED_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/IRBuilder.h"
#include <optional>

namespace slipstream {

/// Whether \p F is a `target` region, or was outlined from one.
bool isTargetRegion(const llvm::Function &F);

/// The functions of a device module that the host launches, GPU or not.
llvm::SmallVector<llvm::Function *> getDeviceEntries(llvm::Module &M);

/// A call that runs a `teams` or `parallel` region.
struct RegionStart {
  /// A body's parameters start with the addresses of two thread ids.
  static constexpr unsigned FirstCapture = 2;
  static constexpr unsigned SlotSize = 8;

  llvm::Function *Body = nullptr;
  /// An array with a slot for each capture. If it is null, the captures are the
  /// call's operands from FirstOperand on.
  llvm::Value *Slots = nullptr;
  unsigned FirstOperand = 0;

  static std::optional<RegionStart> read(const llvm::CallBase &Call);
};

/// Replaces \p Call by what it does in a launch with one thread, whose first
/// chunk is the whole loop. False if it is no such routine of the runtime. A
/// region becomes a call of its body, which is added to \p NewCalls.
bool expandForOneThread(llvm::CallBase &Call,
                        llvm::SmallVectorImpl<llvm::CallBase *> &NewCalls);

/// In code so expanded: whether what follows \p Call could, in a real launch,
/// see the work of other threads.
bool mayInvolveOtherThreads(const llvm::CallBase &Call);

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_OUTLINED_H
