//===- Fixpoint.cpp - Facts on the Attributor -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Fixpoint.h"
#include "Analysis/IterationLimit.h"

using namespace llvm;
using namespace slipstream;

static bool isAnyDefinition(const Function &) { return true; }

static unsigned getMaxIterations(Module &M, ModuleAnalysisManager &MAM) {
  // An iteration moves one call down or up a chain, and visits only what moved.
  unsigned Limit = MAM.getResult<IterationLimit>(M).Value;
  return Limit ? Limit : 4 * M.size() + 32;
}

Solver::Solver(Module &M, ModuleAnalysisManager &MAM, const char &ID,
               void *Context)
    : Allowed{&ID}, Shared(M, Getter, Allocator, /*CGSCC=*/nullptr),
      A(WholeModule, Shared, configure(getMaxIterations(M, MAM))) {
  Shared.Context = Context;
}

AttributorConfig Solver::configure(unsigned MaxIterations) {
  AttributorConfig Config(Updater);
  Config.Allowed = &Allowed;
  Config.DeleteFns = false;
  Config.RewriteSignatures = false;
  Config.DefaultInitializeLiveInternals = false;
  Config.UseLiveness = false;
  // Kernels are `weak_odr`, which would otherwise put them out of bounds.
  Config.IPOAmendableCB = isAnyDefinition;
  Config.MaxFixpointIterations = MaxIterations;
  return Config;
}
