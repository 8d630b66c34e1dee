//===- RuntimeAnswers.h - Queries that are decided --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The answers to queries of the device runtime on which all kernels that reach
/// them agree. A kernel's bounds are limits, and the launch may be smaller, so
/// they answer only where any number would do, or where the limit is 1.
///
///   opt -load-pass-plugin=P -passes='print<slip-answers>' -disable-output
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_RUNTIMEANSWERS_H
#define SLIPSTREAM_ANALYSIS_RUNTIMEANSWERS_H

#include "Analysis/KernelInfo.h"
#include "Target/GPUTarget.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PassManager.h"
#include <variant>

namespace slipstream {

class RuntimeAnswersAnalysis
    : public llvm::AnalysisInfoMixin<RuntimeAnswersAnalysis> {
  friend llvm::AnalysisInfoMixin<RuntimeAnswersAnalysis>;
  static llvm::AnalysisKey Key;

public:
  /// A number, or what the hardware knows.
  using Answer = std::variant<unsigned, GPUTarget::GridQuery>;
  struct Result : llvm::MapVector<llvm::CallInst *, Answer> {
    void print(llvm::Module &M, llvm::raw_ostream &OS) const;
  };
  Result run(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);
};

std::optional<RuntimeAnswersAnalysis::Answer>
findAnswer(const llvm::CallInst &Call, const Situation &S,
           const KernelInfoAnalysis::Result &Info);

/// Erases \p Call.
void replaceByAnswer(llvm::CallInst &Call,
                     RuntimeAnswersAnalysis::Answer Found);

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_RUNTIMEANSWERS_H
