//===- KernelNotes.h - What lowering leaves on record -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Launches are planned after inlining, when a kernel's size and its accesses
/// show. By then its constructs do not, so lowering notes what it knows of them
/// in attributes.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_KERNELNOTES_H
#define SLIPSTREAM_ANALYSIS_KERNELNOTES_H

#include "llvm/IR/Function.h"

namespace slipstream {

/// Looks at \p Kernel as the front end made it.
void noteParameterRoles(llvm::Function &Kernel);

/// Whether the kernel did nothing with the object but copy it, as it does for
/// `firstprivate`. This is a hint: only the host knows how it is mapped.
bool isLikelyPrivate(const llvm::Argument &Parameter);

/// Records that the first thread of every team counts itself with a release,
/// and that the last to do so, after an acquire, finishes the reduction.
void noteLastTeamFinishes(llvm::Function &Kernel);

/// Whether only that thread touches the object, and only then.
bool isReducedByLastTeam(const llvm::Argument &Parameter);

/// Records that \p Kernel is one flat loop, which cannot tell how its
/// iterations are shared, and that a full block has \p BlockSize threads.
void noteFreeLoop(llvm::Function &Kernel, unsigned BlockSize);

/// Removes the notes that \p Copy has inherited.
void dropNotes(llvm::Function &Copy);

/// The block size of a free loop, or 0 for other kernels.
unsigned getFreeLoopBlockSize(const llvm::Function &Kernel);

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_KERNELNOTES_H
