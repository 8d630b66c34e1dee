//===- Census.h - Whether a summary holds for what runs ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Kernels are `weak_odr`, so the copy that runs may come from another file,
/// which may have been built with other macros or without the plugin.
///
/// Every file that has a copy also leaves an entry for it in one section of the
/// host's program, and the linker keeps them all. So each file stamps its entry
/// with a hash of what it knows of its copy, and the first launch checks that
/// all entries of its kernel have that stamp. A second copy of each kernel,
/// under a name of its own, would double the time to build the device's code.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_CENSUS_H
#define SLIPSTREAM_OPENMP_CENSUS_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"

namespace slipstream {

class Census {
public:
  explicit Census(llvm::Module &M);

  /// False if the kernel's entry is missing or unfamiliar.
  bool canStamp(llvm::StringRef Kernel) const {
    return Entries.contains(Kernel);
  }
  /// Returns whether that changed anything. \p Stamp is not 0.
  bool stamp(llvm::StringRef Kernel, uint32_t Stamp);

  /// An i1: whether all copies of \p Kernel have this file's stamp, and so
  /// those of \p Launched, which is the same or was made from it.
  llvm::Value *createCheck(llvm::IRBuilderBase &B, llvm::StringRef Kernel,
                           llvm::StringRef Launched);

private:
  struct Entry {
    llvm::GlobalVariable *Variable, *RegionId;
    /// Remembers the answer at run time.
    llvm::GlobalVariable *Answer = nullptr;
  };

  llvm::Function *createCounter(const llvm::GlobalVariable &Model);

  llvm::Module &M;
  llvm::StringMap<Entry> Entries;
  llvm::Function *Counter = nullptr;
};

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_CENSUS_H
