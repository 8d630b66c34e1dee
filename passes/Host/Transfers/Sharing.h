//===- Sharing.h - Whether other threads may map a buffer -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// If two threads map one buffer, the last to finish copies back for both. So a
/// kernel that only reads keeps its copy back unless it is the only one.
///
/// A thread or a deferred task may come from any file. Each file that starts
/// one defines a weak symbol, and a launch tests whether the program has it.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_TRANSFERS_SHARING_H
#define SLIPSTREAM_HOST_TRANSFERS_SHARING_H

#include "llvm/IR/IRBuilder.h"

namespace slipstream {

/// Whether \p M defers target tasks, or starts threads without OpenMP.
bool startsConcurrentWork(const llvm::Module &M);

/// Tells the other files if it does. Returns whether that changed \p M.
bool announceConcurrentWork(llvm::Module &M);

/// An i1: no file has announced any, and this thread is the first and in no
/// parallel region.
llvm::Value *createIsOnlyThread(llvm::IRBuilderBase &B);

} // namespace slipstream

#endif // SLIPSTREAM_HOST_TRANSFERS_SHARING_H
