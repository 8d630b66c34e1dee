//===- FoldQueries.cpp - Queries without the runtime ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/FoldQueries.h"
#include "Analysis/RuntimeAnswers.h"
#include "Analysis/Selection.h"
#include "Support/Remarks.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-fold-queries"

ParameterTable FoldQueriesOptions::parameters() {
  return {{"verbose-remarks", Parameter::Flag{&VerboseRemarks},
           "report each query of the device runtime that is folded"}};
}

PreservedAnalyses FoldQueriesPass::run(Module &M, ModuleAnalysisManager &MAM) {
  const auto &Answers = MAM.getResult<RuntimeAnswersAnalysis>(M);
  bool Changed = !Answers.empty();
  for (const auto &[Kernel, Info] :
       MAM.getResult<KernelInfoAnalysis>(M).Kernels)
    if (!isSkipped(*Kernel) && Info.Environment.MayNest &&
        KernelInitCall(*Info.Init).getEnvironment()->hasOneUse() &&
        !Info.Use.hasAny(RuntimeUse::Nesting | RuntimeUse::HiddenRegion)) {
      dropNestedParallelism(*Info.Variable);
      Changed = true;
    }
  for (const auto &Entry : Answers) {
    CallInst *Call = Entry.first;
    if (isSkipped(*Call->getFunction()))
      continue;
    if (Options.VerboseRemarks)
      OptimizationRemarkEmitter(Call->getFunction(), nullptr).emit([&] {
        return OptimizationRemark(DEBUG_TYPE, "FoldedQuery", Call)
               << "'" << ore::NV("Routine", Call->getCalledOperand()->getName())
               << "' is answered without the runtime (OMP180) [FoldedQuery]";
      });
    replaceByAnswer(*Call, Entry.second);
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
