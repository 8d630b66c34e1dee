//===- Courier.h - A thread for one copy ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits the code that makes a construct's own call on a new thread, and joins
/// it. A target task would do, but it starts libomp's hidden helper threads,
/// and after that a child of `fork` hangs when it exits. To wait for a task is
/// also a point at which the program's own tasks may run.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_TRANSFERS_COURIER_H
#define SLIPSTREAM_HOST_TRANSFERS_COURIER_H

#include "OpenMP/CopyIn.h"

namespace slipstream {

class Courier {
public:
  /// Emits `i1 ()`: whether the loaded program lets a copy run on a thread.
  static llvm::Function *createPermit(llvm::Module &M,
                                      llvm::ArrayRef<llvm::Function *> Trusted);

  /// Replaces the call of \p Copy by one that starts it, if it sends at least
  /// \p MinBytes, and otherwise makes it on the spot.
  Courier(const CopyIn &Copy, llvm::Function &Permit, uint64_t MinBytes);

  /// These do nothing unless the copy is under way.
  void createWait(llvm::Instruction &Before) const;
  void createWaitIfUsed(llvm::Instruction &Before, AddressRange Range) const;

private:
  llvm::Value *Thread, *Request;
  llvm::Function *Wait, *WaitIfUsed;
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_TRANSFERS_COURIER_H
