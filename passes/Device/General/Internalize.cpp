//===- Internalize.cpp - Copies with known callers ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/Internalize.h"
#include "Analysis/RuntimeUse.h"
#include "Analysis/Selection.h"
#include "Device/General/Outline.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Runtime.h"
#include "Support/Remarks.h"
#include "Target/GPUTarget.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-internalize"

static void remarkReplaceable(Function &F) {
  OptimizationRemarkEmitter(&F, nullptr).emit([&] {
    return OptimizationRemarkAnalysis(DEBUG_TYPE, "NotInternalized", &F)
           << "'" << ore::NV("Function", F.getName())
           << "' cannot be analysed, because the linker may replace it; remove "
              "the 'weak' attribute (OMP140) [NotInternalized]";
  });
}

static Function *createCopy(Function &Original) {
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&Original, Map);
  Copy->setName(Original.getName() + ".internal");
  Copy->setLinkage(GlobalValue::InternalLinkage);
  Copy->setComdat(nullptr);
  dropSkipMark(*Copy);
  return Copy;
}

PreservedAnalyses InternalizePass::run(Module &M, ModuleAnalysisManager &) {
  if (!GPUTarget::get(M))
    return PreservedAnalyses::all();
  SetVector<Function *> Reached;
  for (Function *Kernel : getKernels(M))
    Reached.insert(Kernel);
  // Null for a function that has to stay as it is.
  DenseMap<Function *, Function *> Copies;
  bool Changed = false;
  for (size_t Index = 0; Index != Reached.size(); ++Index) {
    if (isOffLimits(*Reached[Index]))
      continue;
    for (Instruction &I : instructions(*Reached[Index])) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call)
        continue;
      if (classifyCall(*Call) == Routine::Parallel)
        Reached.insert(ParallelCall(*Call).getRegion());
      Function *Callee = getDirectCallee(*Call);
      if (!Callee || Callee->isDeclaration() || isKernel(*Callee) ||
          isRuntimeRoutine(*Callee) || isLibraryRoutine(*Callee) ||
          Callee->hasOptNone() || Callee->hasFnAttribute(Attribute::Naked))
        continue;
      if (Callee->hasLocalLinkage() && !isSkipped(*Callee)) {
        Reached.insert(Callee);
        continue;
      }
      auto [Entry, IsNew] = Copies.try_emplace(Callee);
      if (IsNew && Callee->isInterposable())
        remarkReplaceable(*Callee);
      else if (IsNew &&
               none_of(*Callee, std::mem_fn(&BasicBlock::hasAddressTaken)))
        Entry->second = createCopy(*Callee);
      if (Function *Copy = Entry->second) {
        // Only calls, because the function's address must stay the same.
        Call->setCalledFunction(Copy);
        Reached.insert(Copy);
        Changed = true;
      }
    }
  }
  if (!Changed)
    return PreservedAnalyses::all();
  // An inline function that is left over would count as an unknown caller.
  eraseUnusedFunctions(M);
  return PreservedAnalyses::none();
}
