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
#include "Target/KernelABI.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral PinAttribute = "slipstream-pin";

static bool isPin(const Instruction *I) {
  const auto *Call = dyn_cast_or_null<CallInst>(I);
  return Call && Call->isInlineAsm() && Call->hasFnAttr(PinAttribute);
}

/// \p Kept, if given, is an address that must stay in use.
static CallInst *createPin(IRBuilderBase &B, Value *Kept = nullptr) {
  ArrayRef<Value *> Operands(&Kept, Kept ? 1 : 0);
  auto *Ty = FunctionType::get(
      B.getVoidTy(), map_to_vector(Operands, std::mem_fn(&Value::getType)),
      /*isVarArg=*/false);
  CallInst *Pin = B.CreateCall(
      InlineAsm::get(Ty, "", Kept ? "r" : "", /*hasSideEffects=*/true),
      Operands);
  Pin->addFnAttr(Attribute::get(B.getContext(), PinAttribute));
  Pin->setDoesNotThrow();
  assume(*Pin, Assumption::NoOpenMP);
  return Pin;
}

/// LLVM 19 places an AMDGPU kernel's own shared variables together, then raises
/// their alignment to 16, and aborts if the place does not suit that. Those of
/// a generic kernel are often all small, so it gets one that has this
/// alignment.
static bool pinSharedAlignment(CallInst &Init) {
  if (isPin(Init.getPrevNode()))
    return false;
  IRBuilder<> B(&Init);
  GlobalVariable *Byte = createSharedVariable(*Init.getModule(), B.getInt8Ty(),
                                              "slipstream_alignment");
  Byte->setAlignment(Align(16));
  assume(*createPin(B, Byte), Assumption::SPMDAmenable);
  return true;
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
  for (const auto &[Kernel, Facts] : Info.Kernels)
    if (Facts.isGeneric() && amdgpu::isKernel(*Kernel))
      Changed |= pinSharedAlignment(*Facts.Init);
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
      createPin(B);
      Changed = true;
    }
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

PreservedAnalyses UnpinRegionsPass::run(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  // Listed there, a variable seems to escape, and so to alias the arguments.
  SmallVector<GlobalValue *> Listed;
  collectUsedGlobalVariables(M, Listed, /*CompilerUsed=*/true);
  auto IsTeamVariable = [&](const Constant *C) {
    const auto *Variable = dyn_cast<GlobalVariable>(C);
    return Variable && Variable->hasLocalLinkage() &&
           Variable->getAddressSpace() == GPUTarget::SharedAddressSpace;
  };
  if (any_of(Listed, IsTeamVariable)) {
    removeFromUsedLists(M, IsTeamVariable);
    Changed = true;
  }
  for (GlobalVariable &Byte : make_early_inc_range(M.globals()))
    if (Byte.hasAttribute(PinAttribute)) {
      Byte.replaceAllUsesWith(Constant::getNullValue(Byte.getType()));
      Byte.eraseFromParent();
      Changed = true;
    }
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (isOpaqueZero(I)) {
        I.replaceAllUsesWith(Constant::getNullValue(I.getType()));
        I.eraseFromParent();
        Changed = true;
      } else if (isPin(&I)) {
        I.eraseFromParent();
        Changed = true;
      }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
