//===- Dispatch.h - Dynamic schedules as plain code -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Dealing the chunks out in turn is one of the outcomes that a dynamic
/// schedule allows, and it needs no counter that the threads share.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_DISPATCH_H
#define SLIPSTREAM_DEVICE_LOWERING_DISPATCH_H

#include "OpenMP/Runtime.h"
#include "llvm/IR/IRBuilder.h"

namespace slipstream {

/// For the loops of one function.
class DispatchExpander {
public:
  explicit DispatchExpander(llvm::IRBuilderBase &B) : B(B) {}

  /// Leaves a Schedule to be resolved. \p TakesPart is as in ScheduleRequest.
  void expandInit(const DispatchInitCall &Init, llvm::Value *Thread,
                  llvm::Value *Threads, llvm::Value *TakesPart = nullptr);
  /// Returns the call's value.
  llvm::Value *expandNext(const DispatchNextCall &Next);

private:
  /// The chunk that a loop takes next, in stack slots.
  struct Chunk {
    llvm::Value *Lower = nullptr, *Upper = nullptr, *Stride = nullptr,
                *Last = nullptr, *IsLast = nullptr;
  };
  const Chunk &getChunk(llvm::Type *IndexTy);

  llvm::IRBuilderBase &B;
  /// Worksharing loops do not nest in one team, so they can share this.
  llvm::SmallDenseMap<llvm::Type *, Chunk, 2> Chunks;
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_DISPATCH_H
