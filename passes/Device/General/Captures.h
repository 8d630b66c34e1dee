//===- Captures.h - What regions get from their team ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A region gets each variable of the sequential code by its address. If no
/// region writes the variable, each thread can be given a copy instead, which
/// ends up in registers, and the variable need not be in shared memory.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_CAPTURES_H
#define SLIPSTREAM_DEVICE_GENERAL_CAPTURES_H

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Instructions.h"

namespace slipstream {

/// A load at a constant offset from some address.
struct Piece {
  int64_t Offset;
  llvm::Type *Ty;
};

struct Capture {
  /// Puts the value into the region's array.
  llvm::StoreInst *Store = nullptr;
  /// If the value points to a local that regions only read: what this one does.
  std::optional<llvm::SmallVector<Piece, 1>> Reads;

  llvm::Value *getValue() const { return Store->getValueOperand(); }
};

struct KernelCaptures {
  /// For each call that starts a region, unless its array is unfamiliar.
  llvm::DenseMap<llvm::CallInst *, llvm::SmallVector<Capture>> Regions;
  /// The locals that regions only read, and their sizes.
  llvm::MapVector<llvm::Value *, uint64_t> ReadOnly;
  /// What is stored in those.
  llvm::SmallVector<llvm::Value *> Contents;
};

/// \p Kernel must have its outline inlined, and its scalars in registers.
KernelCaptures findCaptures(llvm::Function &Kernel);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_CAPTURES_H
