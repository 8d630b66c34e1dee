//===- Deglobalize.cpp - Locals without the runtime -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/Deglobalize.h"
#include "Analysis/HeapToShared.h"
#include "Analysis/HeapToStack.h"
#include "Analysis/Selection.h"
#include "Device/General/SharedBudget.h"
#include "Device/Lowering/Building.h"
#include "Report/Notes.h"
#include "Support/Remarks.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-deglobalize"

ParameterTable DeglobalizeOptions::parameters() {
  return {createStackLimit(StackLimit),
          createSharedLimit(SharedLimit),
          {"shared", Parameter::Flag{&UseShared},
           "use shared memory too, and report the locals that are left"}};
}

static Type *getType(const CallInst &Alloc) {
  return ArrayType::get(Type::getInt8Ty(Alloc.getContext()),
                        *AllocSharedCall(Alloc).getSize());
}

static Value *moveToStack(CallInst &Alloc) {
  OptimizationRemarkEmitter(Alloc.getFunction(), nullptr).emit([&] {
    return OptimizationRemark(DEBUG_TYPE, "MovedToStack", &Alloc)
           << "a globalized local is on the stack (OMP110) [MovedToStack]";
  });
  IRBuilder<> B(&Alloc);
  return createSlot(B, getType(Alloc), AllocSharedCall(Alloc).getAlign());
}

static Value *moveToShared(CallInst &Alloc) {
  AllocSharedCall View(Alloc);
  OptimizationRemarkEmitter(Alloc.getFunction(), nullptr).emit([&] {
    return OptimizationRemark(DEBUG_TYPE, "MovedToShared", &Alloc)
           << "a globalized local takes " << ore::NV("Bytes", *View.getSize())
           << " bytes of shared memory (OMP111) [MovedToShared]";
  });
  GlobalVariable *Variable = createSharedVariable(
      *Alloc.getModule(), getType(Alloc), "slipstream_team_local");
  Variable->setAlignment(View.getAlign());
  return ConstantExpr::getAddrSpaceCast(Variable, Alloc.getType());
}

/// \p Kernel is null unless just one reaches \p Alloc.
static void remarkKept(CallInst &Alloc, const GlobalizedLocal &Local,
                       const Function *Kernel) {
  StringRef Reason = !Local.HasFixedPlace ? "it has no fixed size or lifetime"
                     : Local.Escape       ? "another thread may use it"
                                          : "it exceeds 'stack-limit'";
  if (Kernel)
    addNote(*Alloc.getModule(), Kernel->getName(), Topic::Locals,
            "the runtime allocates a local because " + Reason);
  OptimizationRemarkEmitter Remarks(Alloc.getFunction(), nullptr);
  Remarks.emit([&] {
    return OptimizationRemarkMissed(DEBUG_TYPE, "StaysGlobalized", &Alloc)
           << "the runtime allocates this local, because " << Reason
           << " (OMP112) [StaysGlobalized]";
  });
  if (isa_and_nonnull<CallBase>(Local.Escape))
    Remarks.emit([&] {
      return OptimizationRemarkMissed(DEBUG_TYPE, "CapturedByCall",
                                      Local.Escape)
             << "this call may pass a local on; if it does not, mark the "
                "parameter __attribute__((noescape)) (OMP113) [CapturedByCall]";
    });
}

PreservedAnalyses DeglobalizePass::run(Module &M, ModuleAnalysisManager &MAM) {
  const auto &Locals = MAM.getResult<HeapToStackAnalysis>(M);
  if (Locals.empty())
    return PreservedAnalyses::all();
  const auto &OnePerTeam = MAM.getResult<HeapToSharedAnalysis>(M);
  const auto &Info = MAM.getResult<KernelInfoAnalysis>(M);
  SharedBudget Budget(M, Info, Options.SharedLimit);

  SmallVector<std::pair<CallInst *, Value *>> Moves;
  for (const auto &[Alloc, Local] : Locals) {
    if (isSkipped(*Alloc->getFunction()))
      continue;
    uint64_t Size = AllocSharedCall(*Alloc).getSize().value_or(0);
    if (Local.HasFixedPlace && !Local.Escape && Size <= Options.StackLimit)
      Moves.push_back({Alloc, moveToStack(*Alloc)});
    else if (!Options.UseShared)
      continue;
    else if (OnePerTeam.contains(Alloc) &&
             Budget.take(*Alloc->getFunction(), Size))
      Moves.push_back({Alloc, moveToShared(*Alloc)});
    else
      remarkKept(*Alloc, Local,
                 Info.get(*Alloc->getFunction()).getOnlyKernel());
  }
  if (Moves.empty())
    return PreservedAnalyses::all();
  SmallPtrSet<Function *, 16> Seen;
  for (auto [Alloc, Address] : Moves) {
    if (Seen.insert(Alloc->getFunction()).second)
      dropTailMarks(*Alloc->getFunction());
    for (CallInst *Free : Locals.lookup(Alloc).Frees)
      Free->eraseFromParent();
    Alloc->replaceAllUsesWith(Address);
    Alloc->eraseFromParent();
  }
  protectSharedVariables(M);
  return PreservedAnalyses::none();
}
