//===- EntryBuilder.h - Give a copy new slots -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A function's type is fixed when it is made, but an entry's slots are only
/// known once its code is rewritten. So that happens in a plain copy of the
/// kernel, with a stand-in for each new slot, and the body then moves to the
/// entry.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ARGUMENTS_PACKING_ENTRYBUILDER_H
#define SLIPSTREAM_ARGUMENTS_PACKING_ENTRYBUILDER_H

#include "OpenMP/Signature.h"

namespace slipstream {

class EntryBuilder {
public:
  explicit EntryBuilder(llvm::Function &Kernel);

  llvm::Function &getCopy() const { return *Copy; }
  Signature &getSignature() { return Contract; }

  /// Emits into the copy, ahead of all of the kernel's code.
  llvm::IRBuilderBase &getPrologue() { return B; }

  /// Each adds the next slots, which must come in the signature's order. \p Ty
  /// is a pointer, or an integer that the slot holds in its low bits.
  llvm::Value *addSlot(llvm::Type *Ty, const llvm::Twine &Name);
  /// Returns the generic address of the slots.
  llvm::Value *addObject(uint64_t Bytes, const llvm::Twine &Name);

  /// Makes the entry, without the parameters that are no longer used. Null if
  /// its name is taken.
  llvm::Function *finish();

private:
  llvm::Value *addParameter(llvm::Type *Ty, const llvm::Twine &Name,
                            llvm::AttributeSet Attributes = {});

  llvm::Function &Kernel;
  llvm::Function *Copy;
  llvm::IRBuilder<> B;
  Signature Contract;
  llvm::SmallVector<std::unique_ptr<llvm::Argument>> StandIns;
  llvm::SmallVector<llvm::AttributeSet> StandInAttributes;
};

} // namespace slipstream

#endif // SLIPSTREAM_ARGUMENTS_PACKING_ENTRYBUILDER_H
