//===- Upstream.cpp - Skip openmp-opt -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Upstream.h"
#include "OpenMP/Queries.h"
#include "Target/GPUTarget.h"
#include "llvm/Transforms/IPO/OpenMPOpt.h"

using namespace llvm;
using namespace slipstream;

UpstreamVeto
slipstream::registerUpstreamVeto(PassInstrumentationCallbacks *Callbacks) {
  auto Veto = std::make_shared<bool>(false);
  if (Callbacks)
    Callbacks->registerShouldRunOptionalPassCallback(
        [Veto](StringRef Pass, const Any &) {
          return !*Veto || (Pass != OpenMPOptPass::name() &&
                            Pass != OpenMPOptCGSCCPass::name());
        });
  return Veto;
}

PreservedAnalyses SkipUpstreamPass::run(Module &M, ModuleAnalysisManager &) {
  *Veto = isHostModule(M) || GPUTarget::get(M);
  return PreservedAnalyses::all();
}

PreservedAnalyses AllowUpstreamPass::run(Module &, ModuleAnalysisManager &) {
  *Veto = false;
  return PreservedAnalyses::all();
}
