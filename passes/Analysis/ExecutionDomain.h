//===- ExecutionDomain.h - Which threads run a block ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An abstract attribute for each function says which threads enter it; its
/// branches say the rest. A generic kernel's sequential code and the blocks
/// under `if (thread == 0)` belong to the initial thread. A block is aligned if
/// aligned threads must run it exactly once.
///
///   opt -load-pass-plugin=P -passes='print<slip-domains>' -disable-output
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_EXECUTIONDOMAIN_H
#define SLIPSTREAM_ANALYSIS_EXECUTIONDOMAIN_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

struct Domain {
  /// Only one thread of a team gets here, and always the same.
  bool InitialThreadOnly = true;
  /// All threads of a block get here together, or none does.
  bool Aligned = true;

  bool merge(const Domain &Other);
  static Domain getWorst() { return {false, false}; }
};

class ExecutionDomainAnalysis
    : public llvm::AnalysisInfoMixin<ExecutionDomainAnalysis> {
  friend llvm::AnalysisInfoMixin<ExecutionDomainAnalysis>;
  static llvm::AnalysisKey Key;

public:
  struct Result {
    /// For the functions that call the runtime or have a barrier, and callers.
    llvm::DenseMap<const llvm::BasicBlock *, Domain> Blocks;

    Domain get(const llvm::BasicBlock &BB) const;
    void print(llvm::Module &M, llvm::raw_ostream &OS) const;
  };
  Result run(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_EXECUTIONDOMAIN_H
