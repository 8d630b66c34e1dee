//===- FlangBarriers.h - Missing and idle barriers --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// flang leaves out the barrier that ends a `do`, with or without `nowait`, and
/// ends a reduction with one even where it orders nothing.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_FLANGBARRIERS_H
#define SLIPSTREAM_OPENMP_FLANGBARRIERS_H

#include "llvm/IR/Instructions.h"

namespace slipstream {

/// Whether \p Loop, a CallbackLoop, needs a barrier after it. It does unless a
/// reduction or the end of the region comes next.
bool lacksBarrier(const llvm::CallBase &Loop);

/// The barriers of reductions that end the region or stand outside any.
llvm::SmallVector<llvm::CallInst *, 2> findIdleBarriers(llvm::Function &F);

/// Erases those, and records each loop's lacksBarrier, as neither can be told
/// once \p F is inlined.
void settleBarriers(llvm::Function &F);

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_FLANGBARRIERS_H
