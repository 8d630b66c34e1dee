//===- PointerUses.h - What a function does with an object ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A parameter in memory needs no copy for each thread if nothing writes it.
/// LLVM infers `readonly` only for exact definitions, which kernels seldom are,
/// and does not say which reads could go to another address space.
///
/// As the front end leaves it, an address also passes through a stack slot in
/// every function that it reaches, and LLVM's capture tracking gives up at the
/// first.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_POINTERUSES_H
#define SLIPSTREAM_ANALYSIS_POINTERUSES_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"

namespace slipstream {

/// The uses of an argument or a local, and of the pointers derived from it.
struct PointerUses {
  /// No GPU has more room for a kernel's parameters.
  static constexpr uint64_t MaxCopyBytes = 32 << 10;

  explicit PointerUses(llvm::Value &Object);

  bool isReadOnly() const { return Writes.empty(); }
  /// Whether each use is a read that knows its offset in the object.
  bool isSelfContained() const { return !IsShown && !IsMixed; }

  /// The object, and then the rest in the order of their discovery.
  llvm::SmallSetVector<llvm::Value *, 16> Pointers;
  llvm::SmallVector<llvm::LoadInst *> Loads;
  /// Copies out of the object, of a constant size up to that.
  llvm::SmallVector<llvm::MemTransferInst *> Copies;
  /// Comparisons of two of the pointers, as at the end of a loop.
  llvm::SmallSetVector<llvm::ICmpInst *, 2> Comparisons;
  /// Lifetime markers and assumptions.
  llvm::SmallVector<llvm::Use *> Hints;
  /// Whatever may write the object or let its address escape.
  llvm::SmallVector<llvm::Use *> Writes;
  /// Something else needs the address, but only to read or compare.
  bool IsShown = false;
  /// One of the pointers may instead point to another object.
  bool IsMixed = false;
};

/// Follows \p Address and what is derived from it through stack slots, and into
/// the functions that it is passed to, directly or by the runtime. Returns
/// whether \p Accepts holds for each other use. False if there are very many.
bool allEventualUses(const llvm::Value &Address,
                     llvm::function_ref<bool(const llvm::Use &)> Accepts);

/// What \p V is, if it is loaded from a slot that only ever holds one value.
const llvm::Value *lookThroughSlots(const llvm::Value *V);

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_POINTERUSES_H
