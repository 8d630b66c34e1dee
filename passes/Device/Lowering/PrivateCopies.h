//===- PrivateCopies.h - The variables of a reduction -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The runtime sees a reduction as a list of addresses, and functions that
/// handle all of its variables whole. To spread an array over threads, this
/// takes the front end's code apart into variables and elements. That code
/// initialises and combines an array in loops of one form, whatever its type
/// and operator:
///
///   do combine(dest++, source++); while (dest != end);
///
/// Code that LLVM has already optimized is not recognised.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_PRIVATECOPIES_H
#define SLIPSTREAM_DEVICE_LOWERING_PRIVATECOPIES_H

#include "llvm/IR/Instructions.h"
#include <optional>

namespace slipstream {

/// One of the front end's loops over the elements of an array.
struct ElementLoop {
  /// The branches that enter the loop, and that close it.
  llvm::BranchInst *Entry, *Latch;
  /// The first elements. An initialiser may have no source.
  llvm::Value *Dest, *Source;
  uint64_t Count, ElementSize;
  llvm::SmallVector<llvm::BasicBlock *, 2> Blocks;

  bool contains(const llvm::Instruction *I) const {
    return llvm::is_contained(Blocks, I->getParent());
  }
  void erase() const;
};

/// A variable that is not an array has one element, and no loops.
struct ReductionVariable {
  /// The thread's private copy.
  llvm::AllocaInst *Copy;
  /// Takes the addresses of two elements, and combines into the first.
  llvm::Function *Combine;
  uint64_t Count, ElementSize;
  /// The loop that combines the copy into the original, which is its Dest.
  std::optional<ElementLoop> Final;
  /// The loop that initialises the copy, unless more code takes part in that.
  std::optional<ElementLoop> Init;
  /// What else reads, writes or passes on the copy, apart from the reduction.
  llvm::SmallVector<llvm::Instruction *> Accesses;

  uint64_t getSize() const { return Count * ElementSize; }
  llvm::Align getElementAlign() const {
    return llvm::commonAlignment(Copy->getAlign(), ElementSize);
  }
};

/// Brings a function into SSA form, and folds what is constant.
using CleanUpFunction = llvm::function_ref<void(llvm::Function &)>;

/// The variables of the reduction \p Call, or none if they are not recognised.
llvm::SmallVector<ReductionVariable, 2>
findReductionVariables(llvm::CallInst &Call);

/// Gives each of those its Combine; returns whether that was possible.
bool addCombiners(llvm::MutableArrayRef<ReductionVariable> Variables,
                  llvm::CallInst &Call, CleanUpFunction CleanUp);

/// A combined construct reduces over \p Threads into the copies of \p Teams. If
/// nothing else can tell, this erases the first reduction and returns true.
/// Each thread then brings its own part to the second, in one copy if possible.
bool fuseReductions(llvm::CallInst &Threads, llvm::CallInst &Teams,
                    CleanUpFunction CleanUp);

/// What does more with \p Object than compute and compare addresses.
llvm::SmallVector<llvm::Instruction *> getAccesses(llvm::AllocaInst &Object);

/// The uses of \p Copy's generic address, apart from lifetime markers.
llvm::SmallVector<llvm::Use *> getAddressUses(llvm::AllocaInst &Copy);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_PRIVATECOPIES_H
