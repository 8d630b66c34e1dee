//===- ResolveCalls.cpp - Indirect calls made direct ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/ResolveCalls.h"
#include "Analysis/Selection.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Runtime.h"
#include "Support/Remarks.h"
#include "Target/GPUTarget.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-resolve-calls"

/// Each costs a test, and a copy if it is inlined.
static constexpr unsigned MaxCallees = 4;

/// Empty unless they are all known.
static SmallSetVector<Function *, MaxCallees> findCallees(CallBase &Call) {
  SmallVector<const Value *> Objects;
  if (const MDNode *Listed = Call.getMetadata(LLVMContext::MD_callees))
    for (const MDOperand &Callee : Listed->operands())
      Objects.push_back(mdconst::dyn_extract_or_null<Function>(Callee));
  else
    getUnderlyingObjects(Call.getCalledOperand(), Objects);
  SmallSetVector<Function *, MaxCallees> Callees;
  for (const Value *Object : Objects) {
    if (isa_and_nonnull<ConstantPointerNull, UndefValue>(Object))
      continue;
    auto *Callee = dyn_cast_or_null<Function>(const_cast<Value *>(Object));
    if (!Callee || Callee->getFunctionType() != Call.getFunctionType() ||
        !isLegalToPromote(Call, Callee))
      return {};
    Callees.insert(Callee);
  }
  if (Callees.size() > MaxCallees)
    return {};
  return Callees;
}

PreservedAnalyses ResolveCallsPass::run(Module &M, ModuleAnalysisManager &) {
  if (!isDeviceModule(M) || !GPUTarget::get(M))
    return PreservedAnalyses::all();
  SmallVector<CallInst *> Calls;
  for (Function &F : M)
    if (!isOffLimits(F) && !isRuntimeRoutine(F))
      for (Instruction &I : instructions(F))
        if (auto *Call = dyn_cast<CallInst>(&I);
            Call && Call->isIndirectCall() && !Call->isMustTailCall())
          Calls.push_back(Call);

  bool Changed = false;
  for (CallInst *Call : Calls) {
    auto Callees = findCallees(*Call);
    if (Callees.empty())
      continue;
    OptimizationRemarkEmitter(Call->getFunction(), nullptr).emit([&] {
      return OptimizationRemark(DEBUG_TYPE, "ResolvedCall", Call)
             << "the call names its " << ore::NV("Callees", Callees.size())
             << " possible callees [ResolvedCall]";
    });
    for (Function *Callee : drop_end(Callees))
      promoteCallWithIfThenElse(*Call, Callee);
    promoteCall(*Call, Callees.back());
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
