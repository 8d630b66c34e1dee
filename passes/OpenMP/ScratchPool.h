//===- ScratchPool.h - Lasting device memory --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The host's side of a signature's scratch space. Each piece is a block of
/// host memory that stays mapped to one device, so that the runtime translates
/// its address and copies results back within the launch.
///
/// A module keeps its pieces in a list that only grows. A launch claims a free
/// one with an atomic exchange, or adds another, so no launch waits for any
/// other and there are as many as have ever run at once. Every function that
/// this adds is internal.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_SCRATCHPOOL_H
#define SLIPSTREAM_OPENMP_SCRATCHPOOL_H

#include "llvm/IR/IRBuilder.h"

namespace slipstream {

class ScratchClaim {
public:
  /// Claims at least \p Bytes on \p Device, an i32.
  ScratchClaim(llvm::IRBuilderBase &B, llvm::Value *Device, uint64_t Bytes);

  /// The host's address of the byte at \p Offset.
  llvm::Value *createAddress(llvm::IRBuilderBase &B, uint64_t Offset) const;
  /// The i64 offset of the counter that is clear.
  llvm::Value *createTurn(llvm::IRBuilderBase &B) const;
  /// The i1 \p HasRun tells whether the kernel has used its turn.
  void createRelease(llvm::IRBuilderBase &B, llvm::Value *HasRun) const;

private:
  llvm::Value *Piece;
};

/// An i1 that tells whether \p Address is mapped on \p Device, an i32.
llvm::Value *createIsPresent(llvm::IRBuilderBase &B, llvm::Value *Address,
                             llvm::Value *Device);

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_SCRATCHPOOL_H
