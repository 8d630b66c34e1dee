//===- FoldState.cpp - The linked runtime's state -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/FoldState.h"
#include "Analysis/KernelInfo.h"
#include "Analysis/Selection.h"
#include "Device/General/DeadState.h"
#include "Device/General/Outline.h"
#include "Device/Lowering/Building.h"
#include "OpenMP/State.h"
#include "Support/Remarks.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-fold-state"

namespace {
/// What the state holds at a call to the runtime.
struct KnownState {
  Situation S;
  /// Null unless there is only one kernel.
  Value *Environment;
  /// Whether the call is the program's own, so that the level is S's.
  bool AtLevel = true;

  Value *get(StateField Field, Type *Ty) const;
};
} // namespace

static bool dependsOnLevel(std::optional<StateField> Field) {
  return Field == StateField::Level || Field == StateField::ActiveLevel ||
         Field == StateField::TeamSize;
}

Value *KnownState::get(StateField Field, Type *Ty) const {
  if (Field == StateField::Environment)
    return Environment;
  if (Field == StateField::IsSPMD)
    return S.may(Situation::SPMD) != S.may(Situation::Generic)
               ? ConstantInt::get(Ty, S.may(Situation::SPMD))
               : nullptr;
  if (S.may(Situation::OwnSettings))
    return nullptr;
  if (!dependsOnLevel(Field))
    return ConstantInt::get(Ty, 0);
  if (S.isAlways(Situation::Outside))
    return ConstantInt::get(Ty, Field == StateField::TeamSize);
  // In generic mode the initial thread runs a region itself if it has no team.
  if (!S.isAlways(Situation::SPMDRegion) ||
      (Field == StateField::TeamSize && S.may(Situation::PartialTeam)))
    return nullptr;
  return ConstantInt::get(Ty, Field != StateField::TeamSize);
}

/// Folds the loads of \p Routine that come before any change of the level.
static bool foldLoads(Function &Routine, const KnownState &Known) {
  df_iterator_default_set<BasicBlock *> AfterChange;
  for (Instruction &I : instructions(Routine))
    if (isa<StoreInst>(I) && dependsOnLevel(getStateField(I)))
      for (BasicBlock *Next : successors(I.getParent()))
        for ([[maybe_unused]] BasicBlock *BB :
             depth_first_ext(Next, AfterChange))
          continue;

  bool Changed = false;
  for (BasicBlock &BB : Routine) {
    bool AtLevel = Known.AtLevel && !AfterChange.contains(&BB);
    for (Instruction &I : make_early_inc_range(BB)) {
      if (!isa<LoadInst, StoreInst>(I))
        continue;
      std::optional<StateField> Field = getStateField(I);
      if (isa<StoreInst>(I))
        AtLevel &= !dependsOnLevel(Field);
      else if (Field && (AtLevel || !dependsOnLevel(Field)))
        if (Value *Held = Known.get(*Field, I.getType())) {
          I.replaceAllUsesWith(Held);
          I.eraseFromParent();
          Changed = true;
        }
    }
  }
  return Changed;
}

/// A copy of the callee of \p Call, for its constant arguments and \p Known.
static Function *specialize(CallInst &Call, const KnownState &Known) {
  Function &Routine = *Call.getCalledFunction();
  Function *Copy =
      Function::Create(Routine.getFunctionType(), GlobalValue::InternalLinkage,
                       Routine.getAddressSpace(), "", Call.getModule());
  Copy->setAttributes(Routine.getAttributes());
  Copy->setCallingConv(Routine.getCallingConv());
  ValueToValueMapTy Map;
  for (auto [Old, New, Passed] : zip(Routine.args(), Copy->args(), Call.args()))
    Map[&Old] = isa<Constant>(Passed) ? Passed.get() : &New;
  SmallVector<ReturnInst *> Returns;
  CloneAndPruneFunctionInto(Copy, &Routine, Map, /*ModuleLevelChanges=*/false,
                            Returns);

  // The runtime's assertions, which would keep their loads alive.
  for (Instruction &I : make_early_inc_range(instructions(*Copy)))
    if (isa<AssumeInst>(I))
      I.eraseFromParent();
  for (bool Changed = true; Changed;) {
    Changed = foldLoads(*Copy, Known);
    for (BasicBlock &BB : *Copy) {
      Changed |= SimplifyInstructionsInBlock(&BB);
      Changed |= ConstantFoldTerminator(&BB, /*DeleteDeadConditions=*/true);
    }
    Changed |= removeUnreachableBlocks(*Copy);
    for (BasicBlock &BB : make_early_inc_range(*Copy))
      MergeBlockIntoPredecessor(&BB);
  }
  // The runtime passes each capture as a pointer, whatever the region expects.
  for (Instruction &I : make_early_inc_range(instructions(*Copy)))
    if (auto *Inner = dyn_cast<CallInst>(&I);
        Inner && !Inner->getCalledFunction())
      if (auto *Region = dyn_cast<Function>(Inner->getCalledOperand());
          Region && isLegalToPromote(*Inner, Region))
        promoteCall(*Inner, Region);
  return Copy;
}

static bool shouldInline(const CallInst &Call) {
  Function *Callee = Call.getCalledFunction();
  // Aligned barriers stay calls, so that they can be told from others.
  return Callee && isRuntimeRoutine(*Callee) && !Callee->isDeclaration() &&
         !Callee->isInterposable() && !Callee->hasOptNone() &&
         !Callee->isVarArg() && !Callee->getSubprogram() &&
         !Callee->hasPersonalityFn() && !isStateless(classifyCall(Call)) &&
         !isAssumed(Call, Assumption::AlignedBarrier);
}

static bool inlineRoutines(Function &F, const KnownState &Known) {
  // The runtime's routines call each other a few deep, and not in circles.
  constexpr unsigned MaxDepth = 4;
  SmallVector<std::pair<CallInst *, unsigned>> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && shouldInline(*Call))
      Calls.push_back({Call, 0});
  bool Changed = false;
  while (!Calls.empty()) {
    auto [Call, Depth] = Calls.pop_back_val();
    KnownState AtCall = Known;
    AtCall.AtLevel = Depth == 0;
    Function *Copy = specialize(*Call, AtCall);
    if (isInlineViable(*Copy).isSuccess()) {
      Call->setCalledFunction(Copy);
      for (CallInst *Inner : inlineCall(*Call))
        if (Depth != MaxDepth && shouldInline(*Inner))
          Calls.push_back({Inner, Depth + 1});
      Changed = true;
    }
    Copy->eraseFromParent();
  }
  return Changed;
}

PreservedAnalyses FoldStatePass::run(Module &M, ModuleAnalysisManager &MAM) {
  const auto &Info = MAM.getResult<KernelInfoAnalysis>(M);
  if (Info.Kernels.empty() || !isRuntimeLinked(M))
    return PreservedAnalyses::all();
  const auto &Uses = MAM.getResult<RuntimeUseAnalysis>(M);

  DenseMap<const Function *, Value *> Environments;
  for (const auto &[Kernel, Facts] : Info.Kernels)
    Environments[Kernel] = KernelInitCall(*Facts.Init).getEnvironment();
  bool Changed = false;
  for (Function *F : Info.Callers)
    if (Situation S = Info.get(*F);
        S.Kernel && !S.may(Situation::UnknownCaller) && !isSkipped(*F))
      Changed |=
          inlineRoutines(*F, {S, Environments.lookup(S.getOnlyKernel())});
  if (!Changed)
    return PreservedAnalyses::all();

  // Stores can only be judged, and barriers compared, within one kernel.
  SmallVector<Function *> Kernels(make_first_range(Info.Kernels));
  erase_if(Kernels, [](const Function *Kernel) { return isSkipped(*Kernel); });
  for (Function *Kernel : Kernels)
    inlineCalls(*Kernel, [&](CallInst &Call, Function &Callee) {
      return Callee.hasLocalLinkage() && Callee.hasOneUse() &&
             !Call.isNoInline() &&
             Uses.lookup(&Callee).hasAny(RuntimeUse::State);
    });
  eraseUnusedFunctions(M);
  for (Function *Kernel : eraseDeadStateStores(M, Kernels))
    OptimizationRemarkEmitter(Kernel, nullptr).emit([&] {
      return OptimizationRemark(DEBUG_TYPE, "FoldedState", Kernel)
             << "kernel '"
             << ore::NV("Kernel", getSourceName(Kernel->getName()))
             << "' no longer sets up the state that it does not read "
                "[FoldedState]";
    });
  return PreservedAnalyses::none();
}
