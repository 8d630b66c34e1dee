//===- PinRegions.cpp - Keep kernels in generic mode ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/PinRegions.h"
#include "Analysis/HeapToStack.h"
#include "Analysis/KernelInfo.h"
#include "Device/Lowering/Building.h"
#include "Target/GPUTarget.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral PinAttribute = "slipstream-pin";

static bool isPin(const Instruction *I) {
  const auto *Call = dyn_cast_or_null<CallInst>(I);
  return Call && Call->isInlineAsm() && Call->hasFnAttr(PinAttribute);
}

/// A test that no optimization can decide: whether a new byte's address is
/// even.
static Value *createOpaqueTest(IRBuilderBase &B) {
  auto *Byte = new GlobalVariable(
      *B.GetInsertBlock()->getModule(), B.getInt8Ty(), /*isConstant=*/false,
      GlobalValue::InternalLinkage, B.getInt8(0), "slipstream_pin", nullptr,
      GlobalValue::NotThreadLocal, GPUTarget::GlobalAddressSpace);
  Byte->setAlignment(Align(1));
  Byte->addAttribute(PinAttribute);
  return B.CreateIsNull(B.CreateAnd(B.CreatePtrToInt(Byte, B.getInt64Ty()), 1));
}

/// Stock LLVM gives a local one place in shared memory however deep the
/// recursion, but only if it has a single free.
static bool pinLocals(Function &F) {
  bool Changed = false;
  for (CallInst *Alloc : findCalls(F, Routine::AllocShared)) {
    GlobalizedLocal Local = examineLocal(*Alloc);
    if (Local.Frees.size() != 1)
      continue;
    CallInst *Free = Local.Frees.front();
    Free->addFnAttr(Attribute::NoMerge);
    IRBuilder<> B(Free);
    auto CreateCopy = [&] { B.Insert(Free->clone()); };
    createIfElse(B, createOpaqueTest(B), CreateCopy, CreateCopy);
    Free->eraseFromParent();
    Changed = true;
  }
  return Changed;
}

PreservedAnalyses PinRegionsPass::run(Module &M, ModuleAnalysisManager &MAM) {
  const auto &Info = MAM.getResult<KernelInfoAnalysis>(M);
  if (Info.Callers.empty())
    return PreservedAnalyses::all();
  const auto &Uses = MAM.getResult<RuntimeUseAnalysis>(M);
  auto Recursive = findRecursiveFunctions(MAM.getResult<CallGraphAnalysis>(M));
  bool Changed = false;
  for (Function *F : Info.Callers) {
    // It may also be called back from another file.
    if (Recursive.contains(F) || (Info.get(*F).may(Situation::UnknownCaller) &&
                                  Uses.lookup(F).hasAny(RuntimeUse::Unknown)))
      Changed |= pinLocals(*F);
    if (!Info.get(*F).may(Situation::GenericOutside))
      continue;
    for (CallInst *Region : findCalls(*F, Routine::Parallel)) {
      if (isPin(Region->getPrevNode()))
        continue;
      IRBuilder<> B(Region);
      CallInst *Pin = B.CreateCall(
          InlineAsm::get(FunctionType::get(B.getVoidTy(), /*isVarArg=*/false),
                         "", "", /*hasSideEffects=*/true));
      Pin->addFnAttr(Attribute::get(M.getContext(), PinAttribute));
      Pin->setDoesNotThrow();
      assume(*Pin, Assumption::NoOpenMP);
      Changed = true;
    }
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

PreservedAnalyses UnpinRegionsPass::run(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (GlobalVariable &Byte : make_early_inc_range(M.globals()))
    if (Byte.hasAttribute(PinAttribute)) {
      Byte.replaceAllUsesWith(Constant::getNullValue(Byte.getType()));
      Byte.eraseFromParent();
      Changed = true;
    }
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (isPin(&I)) {
        I.eraseFromParent();
        Changed = true;
      }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
