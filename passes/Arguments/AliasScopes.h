//===- AliasScopes.h - `noalias` without the parameter ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// `noalias` speaks of accesses through a parameter, so it says nothing once a
/// load stands in for that. Scopes on the accesses say the same.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ARGUMENTS_ALIASSCOPES_H
#define SLIPSTREAM_ARGUMENTS_ALIASSCOPES_H

#include "llvm/IR/Function.h"

namespace slipstream {

/// Records on the accesses of \p Kernel what `noalias` on \p Parameters says.
void addAliasScopes(llvm::Function &Kernel,
                    llvm::ArrayRef<llvm::Argument *> Parameters);

} // namespace slipstream

#endif // SLIPSTREAM_ARGUMENTS_ALIASSCOPES_H
