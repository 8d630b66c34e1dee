//===- Library.h - Library calls that loops make ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An unknown function may use any buffer, or let another thread do so. Loops
/// print their progress, read a clock, take a square root and allocate, and
/// LLVM's attributes say too little of those calls.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_TRANSFERS_LIBRARY_H
#define SLIPSTREAM_HOST_TRANSFERS_LIBRARY_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstrTypes.h"
#include <optional>

namespace slipstream {

/// Memory that the host reads, or may also write, free or leave.
struct HostAccess {
  llvm::Value *Pointer;
  /// In bytes. If null, up to the end of the object.
  llvm::Value *Length;
  bool Writes;
};

class Library {
public:
  explicit Library(const llvm::Module &M);

  /// All of the program's memory that \p Call touches, if its callee is known
  /// to run none of the program's code and to wait for no other thread.
  std::optional<llvm::SmallVector<HostAccess, 2>>
  getAccesses(llvm::CallBase &Call, const llvm::TargetLibraryInfo &TLI);

  /// The callees that it has answered for. The program may replace them.
  llvm::ArrayRef<llvm::Function *> getTrusted() const {
    return Trusted.getArrayRef();
  }

private:
  llvm::SetVector<llvm::Function *> Trusted;
  /// Whether output may go to the program's own code, memory or threads.
  bool RedirectsOutput = false;
};

/// Whether \p Call only allocates, or computes a mathematical function.
bool isAllocationOrMath(const llvm::CallBase &Call,
                        const llvm::TargetLibraryInfo &TLI);

/// Whether \p Object is a standard stream, or a table that one points to. The
/// inline parts of `std::endl` and the like access those.
bool isStreamState(const llvm::Value &Object);

} // namespace slipstream

#endif // SLIPSTREAM_HOST_TRANSFERS_LIBRARY_H
