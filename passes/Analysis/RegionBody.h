//===- RegionBody.h - What a host region's body does ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Sums up the body of a parallel region on the host: the memory that it
/// touches, and whether anything in it depends on where the region ends. Each
/// function is read once, so the time is linear in the module.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_REGIONBODY_H
#define SLIPSTREAM_ANALYSIS_REGIONBODY_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/PassManager.h"
#include <map>

namespace slipstream {

struct RegionBody {
  /// The bases of the addresses that it accesses, other than a thread's own
  /// locals. Null stands for any address.
  llvm::SmallSetVector<const llvm::Value *, 8> Reads, Writes;
  /// It synchronizes, does I/O or may not return, so no list of addresses says
  /// what must wait for it.
  bool IsOrdered = false;
  /// No access follows the last barrier.
  bool EndsInBarrier = false;
  bool AlwaysReturns = true;
  /// A call, here or in a callee, that may leave something which only the
  /// region's end clears. If there is one, the other fields are incomplete.
  const llvm::CallBase *NeedsEnd = nullptr;

  bool hasNoEffect() const {
    return !NeedsEnd && !IsOrdered && AlwaysReturns && Writes.empty();
  }
};

class RegionBodies {
public:
  explicit RegionBodies(llvm::FunctionAnalysisManager &FAM) : FAM(FAM) {}

  const RegionBody &get(llvm::Function &Body) { return *find(Body); }

private:
  const RegionBody *find(llvm::Function &F);
  void addCall(RegionBody &Body, llvm::CallBase &Call);
  void addCallee(RegionBody &Body, llvm::CallBase &Call, llvm::Function &F);

  llvm::FunctionAnalysisManager &FAM;
  std::map<const llvm::Function *, RegionBody> Known;
  llvm::SmallVector<const llvm::Function *> Open;
};

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_REGIONBODY_H
