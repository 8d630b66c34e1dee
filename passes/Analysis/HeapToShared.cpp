//===- HeapToShared.cpp - Locals with one copy a team ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/HeapToShared.h"
#include "Analysis/ExecutionDomain.h"
#include "Analysis/HeapToStack.h"
#include "Analysis/KernelInfo.h"
#include "llvm/Analysis/CallGraph.h"

using namespace llvm;
using namespace slipstream;

AnalysisKey HeapToSharedAnalysis::Key;

HeapToSharedAnalysis::Result
HeapToSharedAnalysis::run(Module &M, ModuleAnalysisManager &MAM) {
  Result Allocs;
  const auto &Locals = MAM.getResult<HeapToStackAnalysis>(M);
  if (Locals.empty())
    return Allocs;
  const auto &Info = MAM.getResult<KernelInfoAnalysis>(M);
  const auto &Domains = MAM.getResult<ExecutionDomainAnalysis>(M);
  auto Recursive = findRecursiveFunctions(MAM.getResult<CallGraphAnalysis>(M));
  for (const auto &[Alloc, Local] : Locals) {
    const Function &F = *Alloc->getFunction();
    // The call graph lacks the calls of regions, which would raise the level,
    // and those through pointers, whose callees have unknown callers.
    if (Local.HasFixedPlace && Info.get(F).isAlways(Situation::Outside) &&
        Domains.get(*Alloc->getParent()).InitialThreadOnly &&
        !Recursive.contains(&F))
      Allocs.insert(Alloc);
  }
  return Allocs;
}

void HeapToSharedAnalysis::Result::print(Module &, raw_ostream &OS) const {
  for (const CallInst *Alloc : *this)
    OS << Alloc->getFunction()->getName() << " %" << Alloc->getName() << ": "
       << *AllocSharedCall(*Alloc).getSize() << " bytes\n";
}
