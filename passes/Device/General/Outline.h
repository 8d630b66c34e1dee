//===- Outline.h - A kernel in one function ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The general path's passes that rearrange a kernel first bring its parts,
/// which the front end spreads over several functions, into one.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_OUTLINE_H
#define SLIPSTREAM_DEVICE_GENERAL_OUTLINE_H

#include "Analysis/RuntimeUse.h"

namespace slipstream {

/// Inlines into \p F the direct calls that \p ShouldInline picks, among those
/// that come in too. It must pick finitely many.
void inlineCalls(
    llvm::Function &F,
    llvm::function_ref<bool(llvm::CallInst &, llvm::Function &)> ShouldInline);

/// Erases the definitions that nothing uses and no other file needs. Routines
/// of the runtime stay, as later passes may call them.
void eraseUnusedFunctions(llvm::Module &M);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_OUTLINE_H
