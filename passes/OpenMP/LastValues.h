//===- LastValues.h - Conditional lastprivate -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// On a GPU clang 19 treats `lastprivate(conditional: x)` like
/// `lastprivate(x)`, and so copies out a value that may never have been
/// assigned. The clause still shows in the type of the private variable, and in
/// a barrier:
///
///   %private = alloca %struct.lasprivate.conditional
///   ...
///   barrier; if (is_last) x = private.value;
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_LASTVALUES_H
#define SLIPSTREAM_OPENMP_LASTVALUES_H

#include "llvm/IR/Instructions.h"

namespace slipstream {

struct ConditionalLastValue {
  /// Copies the private variable to the original, in the last iteration's
  /// thread.
  llvm::StoreInst *CopyOut;
  llvm::Value *Private;
  /// The stores to it in the loop.
  llvm::SmallVector<llvm::StoreInst *, 2> Assignments;
  /// Holds the number of the running iteration.
  llvm::AllocaInst *Counter;
};

/// The variables of the loop that \p Barrier ends, if that is the barrier
/// between the loop and its copies.
llvm::SmallVector<ConditionalLastValue, 1>
findConditionalLastValues(llvm::CallInst &Barrier);

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_LASTVALUES_H
