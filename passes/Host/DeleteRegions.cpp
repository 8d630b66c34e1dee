//===- DeleteRegions.cpp - Delete regions without an effect ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/DeleteRegions.h"
#include "Analysis/RegionBody.h"
#include "OpenMP/Fork.h"
#include "Support/Remarks.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-delete-regions"

static bool deleteRegions(Module &M, FunctionAnalysisManager &FAM) {
  RegionBodies Bodies(FAM);
  std::vector<Fork> Idle;
  for (Function *F : Fork::findCallers(M))
    for (const Fork &Region : Fork::collect(*F))
      if (Region.hasKnownClauses() &&
          Bodies.get(Region.getBody()).hasNoEffect())
        Idle.push_back(Region);

  for (const Fork &Region : Idle) {
    CallInst &Call = Region.getCall();
    OptimizationRemarkEmitter(Call.getFunction(), nullptr).emit([&] {
      return OptimizationRemark(DEBUG_TYPE, "DeletedRegion", &Call)
             << "parallel region is deleted, because it has no effect (OMP160) "
                "[DeletedRegion]";
    });
    Region.erase();
  }
  return !Idle.empty();
}

PreservedAnalyses DeleteRegionsPass::run(Module &M,
                                         ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  // Each round may empty the regions of the next level out.
  while (deleteRegions(M, FAM))
    Changed = true;
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
