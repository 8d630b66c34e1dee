//===- FlangLocals.h - Locals on flang's stack ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// flang leaves every local on the stack, also one that a team's threads share,
/// and allocates it where its scope starts.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_FLANGLOCALS_H
#define SLIPSTREAM_OPENMP_FLANGLOCALS_H

#include "llvm/IR/Instructions.h"

namespace slipstream {

/// The allocas of \p F that could be in its entry block but are not, as flang's
/// private variables.
llvm::SmallVector<llvm::AllocaInst *, 2> findLateAllocas(llvm::Function &F);

/// Whether a generic pointer could take the place of \p Address, or can once
/// flang's outline is inlined. On AMDGPU one into the stack has another size.
bool canBeGeneric(const llvm::Value &Address, bool BeforeInlining);

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_FLANGLOCALS_H
