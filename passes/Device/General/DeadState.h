//===- DeadState.h - State that is never read -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Shared memory starts afresh with each block, so a store to it is dead unless
/// the same kernel reads it, whatever other kernels do.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_DEADSTATE_H
#define SLIPSTREAM_DEVICE_GENERAL_DEADSTATE_H

#include "llvm/IR/Module.h"

namespace slipstream {

/// Erases from each kernel's own body the stores to parts of the runtime's
/// state that nothing it may call reads. Returns the kernels that had any.
llvm::SmallVector<llvm::Function *>
eraseDeadStateStores(llvm::Module &M, llvm::ArrayRef<llvm::Function *> Kernels);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_DEADSTATE_H
