//===- HeapToShared.h - Locals with one copy a team -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A globalized local can be a variable in shared memory if a team never has
/// two of it at once: only the initial thread allocates it, and its function
/// cannot be running already, by way of a call or a region.
///
///   opt -load-pass-plugin=P -passes='print<slip-heap-to-shared>'
///   -disable-output
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_HEAPTOSHARED_H
#define SLIPSTREAM_ANALYSIS_HEAPTOSHARED_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

class HeapToSharedAnalysis
    : public llvm::AnalysisInfoMixin<HeapToSharedAnalysis> {
  friend llvm::AnalysisInfoMixin<HeapToSharedAnalysis>;
  static llvm::AnalysisKey Key;

public:
  /// The calls that allocate such locals.
  struct Result : llvm::SetVector<llvm::CallInst *> {
    void print(llvm::Module &M, llvm::raw_ostream &OS) const;
  };
  Result run(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_HEAPTOSHARED_H
