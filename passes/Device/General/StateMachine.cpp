//===- StateMachine.cpp - Workers that know their regions -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/StateMachine.h"
#include "Analysis/KernelInfo.h"
#include "Analysis/Selection.h"
#include "Support/Remarks.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-state-machines"

/// The one indirect call of the runtime's start-up, if it is in view.
static CallInst *findDispatch(Function &Init) {
  CallInst *Found = nullptr;
  for (Instruction &I : instructions(Init))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isIndirectCall()) {
      if (Found)
        return nullptr;
      Found = Call;
    }
  return Found;
}

/// The front end and the runtime disagree on the width of the first argument.
static bool canCall(const CallInst &Dispatch, const Function &Wrapper) {
  return Dispatch.getType() == Wrapper.getReturnType() && !Wrapper.isVarArg() &&
         std::ranges::equal(Dispatch.getFunctionType()->params(),
                            Wrapper.getFunctionType()->params(),
                            [](Type *A, Type *B) {
                              return A->isIntegerTy() && B->isIntegerTy();
                            });
}

/// Gives \p Region a token in place of its wrapper's address, if only \p Kernel
/// can get that. Returns what the workers will be handed.
static Constant *chooseToken(CallBase &Region, const Function &Kernel,
                             const KernelInfoAnalysis::Result &Info) {
  Function *Wrapper = ParallelCall(Region).getWrapper();
  Situation S = Info.get(*Region.getFunction());
  if (S.getOnlyKernel() == &Kernel) {
    Type *Byte = Type::getInt8Ty(Region.getContext());
    auto *Token =
        new GlobalVariable(*Region.getModule(), Byte, /*isConstant=*/true,
                           GlobalValue::PrivateLinkage,
                           Constant::getNullValue(Byte), "slipstream_region");
    Constant *Address = ConstantExpr::getPointerCast(Token, Wrapper->getType());
    Region.setArgOperand(ParallelCall::WrapperOperand, Address);
    return Address;
  }
  OptimizationRemarkEmitter(Region.getFunction(), nullptr).emit([&] {
    return OptimizationRemarkAnalysis(DEBUG_TYPE, "RegionByAddress", &Region)
           << "the region's address stays taken, because "
           << (S.may(Situation::UnknownCaller)
                   ? "it may have unknown callers (OMP100, OMP101)"
                   : "several kernels reach it (OMP102)")
           << " [RegionByAddress]";
  });
  return Wrapper;
}

static void remarkSpecialized(Function &Kernel, const CallBase *Hidden) {
  OptimizationRemarkEmitter Remarks(&Kernel, nullptr);
  ore::NV Name("Kernel", getSourceName(Kernel.getName()));
  if (!Hidden)
    return Remarks.emit(
        OptimizationRemark(DEBUG_TYPE, "OwnStateMachine", &Kernel)
        << "the workers of kernel '" << Name
        << "' call its regions by name (OMP131) "
           "[OwnStateMachine]");
  Remarks.emit(OptimizationRemarkAnalysis(DEBUG_TYPE, "IndirectRegions", Hidden)
               << "the workers of kernel '" << Name
               << "' keep an indirect call, because this call may start a "
                  "region; if it does not, mark its callee "
                  "[[omp::assume(\"omp_no_parallelism\")]] (OMP132, OMP133) "
                  "[IndirectRegions]");
}

static bool specialize(Function &Kernel, const KernelInfo &Facts,
                       const KernelInfoAnalysis::Result &Info) {
  Function *Init = Facts.Init->getCalledFunction();
  const CallInst *Original = findDispatch(*Init);
  // Only the runtime's own routine has a name without a suffix.
  if (!Original || Init->getName().contains('.') ||
      any_of(Facts.Regions, [&](const CallBase *Region) {
        const Function *Wrapper = ParallelCall(*Region).getWrapper();
        return !Wrapper || !canCall(*Original, *Wrapper);
      }))
    return false;
  remarkSpecialized(Kernel, Facts.HiddenRegion);
  if (Facts.Regions.empty())
    return false;

  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(Init, Map);
  Copy->setName(Init->getName() + ".own");
  Copy->setLinkage(GlobalValue::InternalLinkage);
  Facts.Init->setCalledFunction(Copy);
  CallInst *Dispatch = findDispatch(*Copy);
  for (CallBase *Region : Facts.Regions) {
    Function *Wrapper = ParallelCall(*Region).getWrapper();
    Constant *Token = chooseToken(*Region, Kernel, Info);
    CallBase &Direct = versionCallSite(*Dispatch, Token, nullptr);
    IRBuilder<> B(&Direct);
    for (auto [Passed, Parameter] : zip(Direct.args(), Wrapper->args()))
      Passed = B.CreateZExtOrTrunc(Passed, Parameter.getType());
    Direct.setCalledFunction(Wrapper);
    Direct.setAttributes(
        Wrapper->getAttributes().removeFnAttributes(B.getContext()));
    Direct.setCallingConv(Wrapper->getCallingConv());
  }
  if (!Facts.HiddenRegion)
    changeToUnreachable(Dispatch);
  return true;
}

PreservedAnalyses StateMachinePass::run(Module &M, ModuleAnalysisManager &MAM) {
  const auto &Info = MAM.getResult<KernelInfoAnalysis>(M);
  bool Changed = false;
  for (const auto &Entry : Info.Kernels) {
    Function *Kernel = Entry.first;
    const KernelInfo &Facts = Entry.second;
    if (isSkipped(*Kernel) || !Facts.isGeneric() ||
        !Facts.Environment.UsesStateMachine)
      continue;
    if (Facts.mayStartRegion()) {
      Changed |= specialize(*Kernel, Facts, Info);
      continue;
    }
    dropStateMachine(*Facts.Variable);
    OptimizationRemarkEmitter(Kernel, nullptr).emit([&] {
      return OptimizationRemark(DEBUG_TYPE, "NoStateMachine", Kernel)
             << "kernel '"
             << ore::NV("Kernel", getSourceName(Kernel->getName()))
             << "' has no region, and so no workers (OMP130) [NoStateMachine]";
    });
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
