//===- AnnotateRuntime.cpp - Say that the runtime does not throw ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/AnnotateRuntime.h"
#include "OpenMP/Queries.h"

using namespace llvm;
using namespace slipstream;

PreservedAnalyses AnnotateRuntimePass::run(Module &M, ModuleAnalysisManager &) {
  if (!isHostModule(M))
    return PreservedAnalyses::all();
  bool Changed = false;
  for (Function &F : M)
    if (isUserRoutine(F) && !F.doesNotThrow()) {
      F.setDoesNotThrow();
      Changed = true;
    }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
