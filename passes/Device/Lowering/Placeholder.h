//===- Placeholder.h - Calls that mark a place ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A placeholder is an opaque call that carries facts through inlining and
/// clean-up. None outlives the lowering of the function that holds it.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_PLACEHOLDER_H
#define SLIPSTREAM_DEVICE_LOWERING_PLACEHOLDER_H

#include "llvm/IR/IRBuilder.h"

namespace slipstream {

llvm::CallInst *createPlaceholder(llvm::IRBuilderBase &B, llvm::StringRef Name,
                                  llvm::Type *Result,
                                  llvm::ArrayRef<llvm::Value *> Operands);

bool isPlaceholder(const llvm::Value &V, llvm::StringRef Name);

llvm::SmallVector<llvm::CallInst *> findPlaceholders(llvm::Function &F,
                                                     llvm::StringRef Name);

/// Also erases the declaration, with the last call to it.
void erasePlaceholder(llvm::CallInst &Call);

/// Erases all of them from \p F, a function that is being thrown away.
void erasePlaceholders(llvm::Function &F);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_PLACEHOLDER_H
