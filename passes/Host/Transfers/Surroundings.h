//===- Surroundings.h - What the rest of the program does -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Another file may start threads that map a buffer too, make the host's memory
/// visible to kernels, or put its own code behind a library call. It need not
/// have been compiled with the plugin. But it has to import the routines that
/// do so, and the first launch looks for their names in the loaded program.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_TRANSFERS_SURROUNDINGS_H
#define SLIPSTREAM_HOST_TRANSFERS_SURROUNDINGS_H

#include "Support/HelperBuilder.h"

namespace slipstream {

/// Whether \p M starts threads without OpenMP.
bool startsThreads(const llvm::Module &M);

/// Each is an i1 that holds until the next opaque call.
struct Surroundings {
  /// Nothing can map a buffer beside this thread. Otherwise the last to finish
  /// with it copies back for both.
  llvm::Value *IsOnlyThread;
  /// A kernel has no way to the host's memory but its arguments.
  llvm::Value *HasSeparateMemory;
  /// The standard streams and \p Trusted run none of the program's code.
  llvm::Value *HasPlainLibrary;
  /// No OMPT tool watches the runtime.
  llvm::Value *HasNoTool;

  static Surroundings create(HelperBuilder &B,
                             llvm::ArrayRef<llvm::Function *> Trusted);
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_TRANSFERS_SURROUNDINGS_H
