//===- HeapToStack.h - Locals that one thread uses --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A GPU thread cannot reach another's stack, so clang allocates a local whose
/// address is taken through the runtime. The stack will do if no kernel that
/// gets there can hand locals over, or else if this address stays with its
/// thread. An abstract attribute for each argument follows it into callees,
/// also when it travels in another local, as in a closure.
///
///   opt -load-pass-plugin=P -passes='print<slip-heap-to-stack>'
///   -disable-output
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_HEAPTOSTACK_H
#define SLIPSTREAM_ANALYSIS_HEAPTOSTACK_H

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

/// A local that the front end allocates through the runtime.
struct GlobalizedLocal {
  llvm::SmallVector<llvm::CallInst *, 1> Frees;
  /// Whether one call of its function needs just one copy, of a constant size.
  bool HasFixedPlace = false;
  /// What may give its address to another thread, or null if nothing does.
  const llvm::Instruction *Escape = nullptr;
};

/// Fills in all but the escape.
GlobalizedLocal examineLocal(llvm::CallInst &Alloc);

class HeapToStackAnalysis
    : public llvm::AnalysisInfoMixin<HeapToStackAnalysis> {
  friend llvm::AnalysisInfoMixin<HeapToStackAnalysis>;
  static llvm::AnalysisKey Key;

public:
  /// By the call that allocates.
  struct Result : llvm::MapVector<llvm::CallInst *, GlobalizedLocal> {
    void print(llvm::Module &M, llvm::raw_ostream &OS) const;
  };
  Result run(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_HEAPTOSTACK_H
