//===- Updates.h - Accesses that only accumulate ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Threads can share one copy of a reduction's array if all that they do with
/// it is to apply the reduction's own operator to an element:
///
///   a[i] += x;    a[i] = a[i] * x;    if (x > a[i]) a[i] = x;
///
/// With the initial value in place of the load, such an update stores just what
/// it contributes, and that may be combined into any copy at any time.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_UPDATES_H
#define SLIPSTREAM_DEVICE_LOWERING_UPDATES_H

#include "Analysis/RuntimeUse.h"
#include "Device/Lowering/PrivateCopies.h"
#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/IR/IRBuilder.h"

namespace slipstream {

/// An operator on numbers. A complex sum has two of them in each element.
struct ReductionOperator {
  llvm::RecurKind Kind;
  /// What the front end initialises each number with.
  llvm::Constant *Initial;

  llvm::Type *getType() const { return Initial->getType(); }
  llvm::Value *create(llvm::IRBuilderBase &B, llvm::Value *X,
                      llvm::Value *Y) const;
  /// The atomic that both GPUs have for it, if any order gives the same bits.
  std::optional<llvm::AtomicRMWInst::BinOp> getAtomic() const;
};

struct Update {
  llvm::LoadInst *Load;
  llvm::StoreInst *Store;
};

struct ArrayUpdates {
  ReductionOperator Operator;
  llvm::SmallVector<Update, 2> Updates;
};

/// Inlines the small helpers that get the address or an element of one of the
/// arrays in \p Variables. Returns whether anything changed.
bool inlineUpdates(llvm::ArrayRef<ReductionVariable> Variables,
                   const RuntimeUseAnalysis::Result &Uses);

/// Succeeds if \p V is an array, and each of its accesses is part of an update.
std::optional<ArrayUpdates> matchUpdates(const ReductionVariable &V);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_UPDATES_H
