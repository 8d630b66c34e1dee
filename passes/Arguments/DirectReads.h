//===- DirectReads.h - Read a parameter where it lies -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A struct that a kernel takes by value is the same for all threads, yet each
/// gets a copy on its stack if the source names a private one, or if the back
/// end cannot follow a pointer into it. Offsets can go wherever such pointers
/// do:
///
///   %p = phi ptr [ %table, %entry ], [ %next, %loop ]
///   %x = load float, ptr %p
///
/// becomes
///
///   %offset = phi i64 [ 0, %entry ], [ %next, %loop ]
///   %p = getelementptr i8, ptr %table, i64 %offset
///   %x = load float, ptr %p
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ARGUMENTS_DIRECTREADS_H
#define SLIPSTREAM_ARGUMENTS_DIRECTREADS_H

#include "Analysis/PointerUses.h"
#include "llvm/IR/IRBuilder.h"

namespace slipstream {

/// Makes the reads of a self-contained object go to \p Base, which dominates
/// them, through no phi or select. Then erases the pointers derived from the
/// object, which nothing may write.
void redirectReads(const PointerUses &Uses, llvm::Value &Base,
                   llvm::Align BaseAlign);

/// A local that only ever holds a copy of a part of another object.
struct LocalCopy {
  llvm::AllocaInst *Local;
  uint64_t Offset, Bytes;
  PointerUses Uses;
};

/// The one that \p Copy fills from within the first \p Bytes of \p Object.
std::optional<LocalCopy> findLocalCopy(llvm::MemTransferInst &Copy,
                                       const llvm::Value &Object,
                                       uint64_t Bytes);

/// Removes the locals that only ever hold a copy of a part of \p Parameter,
/// which nothing may write. Returns their number.
unsigned removeLocalCopies(llvm::Argument &Parameter);

/// Copies \p Size bytes by loads and stores, padding included.
void createPiecewiseCopy(llvm::IRBuilderBase &B, llvm::Value *To,
                         llvm::Align ToAlign, llvm::Value *From,
                         llvm::Align FromAlign, uint64_t Size);

/// The offset of \p Pointer from \p Object, if it is a constant.
std::optional<uint64_t> getConstantOffset(const llvm::Value &Pointer,
                                          const llvm::Value &Object,
                                          const llvm::DataLayout &DL);

} // namespace slipstream

#endif // SLIPSTREAM_ARGUMENTS_DIRECTREADS_H
