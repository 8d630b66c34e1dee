//===- Rewrite.h - Carry out a plan for transfers ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Adds to a function the calls that its plan asks for: ahead of launches,
/// ahead of the host's accesses, and where data leaves the device.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_TRANSFERS_REWRITE_H
#define SLIPSTREAM_HOST_TRANSFERS_REWRITE_H

#include "Host/Transfers/Plan.h"
#include "Host/Transfers/Residents.h"

namespace slipstream {

class TransferRewriter {
public:
  TransferRewriter(Narrower &Maps, Residents &Held, bool DropsCopies,
                   llvm::FunctionAnalysisManager &FAM)
      : Maps(Maps), Held(Held), DropsCopies(DropsCopies), FAM(FAM) {}

  /// Gives each helper that \p Plan calls with a table a copy that takes one,
  /// and adds those that are new to \p Copied. Call this before any rewrite.
  void copyHelpers(const FunctionPlan &Plan,
                   llvm::SmallVectorImpl<llvm::Function *> &Copied);
  llvm::Function &getCopy(llvm::Function &Helper) const {
    return *Copies.at(&Helper);
  }

  /// Returns whether anything changed.
  bool rewrite(llvm::Function &F, const FunctionPlan &Plan, Planner::Role As);

  /// The same for a launch that keeps nothing.
  bool narrow(const Launch &L);

private:
  void guardAccesses(llvm::Function &F, const FunctionPlan &Plan,
                     llvm::Value *Table);
  void addCleanup(llvm::ArrayRef<llvm::CallInst *> Calls, llvm::Value *Table);
  void admit(const HostStep &S, llvm::Value *Table);
  void redirect(const HostStep &S, llvm::Value *Table);

  Narrower &Maps;
  Residents &Held;
  bool DropsCopies;
  llvm::FunctionAnalysisManager &FAM;
  llvm::DenseMap<llvm::Function *, llvm::Function *> Copies;
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_TRANSFERS_REWRITE_H
