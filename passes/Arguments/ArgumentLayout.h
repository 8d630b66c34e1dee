//===- ArgumentLayout.h - Where a kernel's arguments lie --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A launch hands a kernel its arguments as one block of bytes: AMDGPU's
/// argument segment, or NVPTX's parameter space. Both align each argument as
/// its type asks, and one that is passed in memory as its attribute does.
///
///   opt -load-pass-plugin=P -passes='print<slip-argument-layout>'
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ARGUMENTS_ARGUMENTLAYOUT_H
#define SLIPSTREAM_ARGUMENTS_ARGUMENTLAYOUT_H

#include "llvm/IR/Function.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

class ArgumentLayout {
public:
  struct Slot {
    uint64_t Offset, Size;

    uint64_t getEnd() const { return Offset + Size; }
  };

  explicit ArgumentLayout(const llvm::Function &Kernel);

  /// One for each parameter that the source has, used or not.
  llvm::ArrayRef<Slot> slots() const { return Slots; }
  Slot operator[](const llvm::Argument &A) const { return Slots[A.getArgNo()]; }

  /// The end of those, in whole words on AMDGPU.
  uint64_t getExplicitSize() const { return ExplicitSize; }
  /// The arguments that AMDGPU's runtime appends.
  Slot getImplicit() const { return Implicit; }
  uint64_t getSize() const {
    return Implicit.Size ? Implicit.getEnd() : ExplicitSize;
  }
  llvm::Align getAlign() const { return Alignment; }

private:
  llvm::SmallVector<Slot, 16> Slots;
  uint64_t ExplicitSize = 0;
  Slot Implicit = {0, 0};
  llvm::Align Alignment;
};

class ArgumentLayoutPrinterPass
    : public llvm::PassInfoMixin<ArgumentLayoutPrinterPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace slipstream

#endif // SLIPSTREAM_ARGUMENTS_ARGUMENTLAYOUT_H
