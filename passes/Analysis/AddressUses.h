//===- AddressUses.h - Where an address goes --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// As the front end leaves it, an address passes through a stack slot in every
/// function that it reaches, and LLVM's capture tracking gives up at the first.
/// This follows it through such slots, and into the functions that it is passed
/// to, directly or by the runtime.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_ADDRESSUSES_H
#define SLIPSTREAM_ANALYSIS_ADDRESSUSES_H

#include "llvm/IR/Instructions.h"

namespace slipstream {

/// Whether \p Accepts holds for each use at which \p Address, or one that is
/// derived from it, cannot be followed further. False if there are very many.
bool allAddressUses(const llvm::Value &Address,
                    llvm::function_ref<bool(const llvm::Use &)> Accepts);

/// What \p V is, if it is loaded from a slot that only ever holds one value.
const llvm::Value *lookThroughSlots(const llvm::Value *V);

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_ADDRESSUSES_H
