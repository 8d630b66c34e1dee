//===- Overlap.h - Host work beside a copy ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the code after a copy that cannot tell whether the copy has ended: it
/// computes, loads and stores, but makes no call that could ask the runtime,
/// meet another thread, be seen from outside or leave the function. Whether its
/// stores miss the copied bytes is left to a check at run time.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_TRANSFERS_OVERLAP_H
#define SLIPSTREAM_HOST_TRANSFERS_OVERLAP_H

#include "Host/Transfers/Plan.h"
#include "OpenMP/CopyIn.h"
#include "llvm/ADT/SetVector.h"
#include <expected>

namespace slipstream {

struct Overlap {
  struct Write {
    llvm::Instruction *I;
    HostAccess Access;
  };

  /// The blocks during which the copy may run, besides the rest of its own.
  llvm::SmallSetVector<llvm::BasicBlock *, 8> Blocks;
  llvm::SmallVector<Write> Writes;

  /// Fails with the reason, in words.
  static std::expected<Overlap, llvm::StringRef>
  find(const CopyIn &Copy, Planner &Plans, llvm::FunctionAnalysisManager &FAM);
};

/// The outermost loop around \p Block that does not contain \p Copy, or null.
llvm::Loop *getWorkLoop(const llvm::LoopInfo &LI, const llvm::BasicBlock &Block,
                        const CopyIn &Copy);

} // namespace slipstream

#endif // SLIPSTREAM_HOST_TRANSFERS_OVERLAP_H
