//===- Rewrite.cpp - Carry out a plan for transfers -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Transfers/Rewrite.h"
#include "Host/Transfers/Extent.h"
#include "Support/Compat.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace slipstream;

/// A helper with a table may copy back into any buffer, so what was inferred
/// about its use of memory no longer holds.
static AttributeList forgetEffects(LLVMContext &Context, AttributeList Old,
                                   unsigned NumParameters) {
  SmallVector<AttributeSet> Parameters;
  for (unsigned I = 0; I != NumParameters; ++I) {
    AttrBuilder Kept(Context);
    for (Attribute::AttrKind Kind :
         {Attribute::Alignment, Attribute::ByRef, Attribute::ByVal,
          Attribute::InAlloca, Attribute::InReg, Attribute::Nest,
          Attribute::NoUndef, Attribute::SExt, Attribute::StackAlignment,
          Attribute::StructRet, Attribute::ZExt})
      if (Old.hasParamAttr(I, Kind))
        Kept.addAttribute(Old.getParamAttr(I, Kind));
    Parameters.push_back(AttributeSet::get(Context, Kept));
  }
  AttributeSet Own = Old.getFnAttrs();
  for (Attribute::AttrKind Kind : {Attribute::Memory, Attribute::NoFree,
                                   Attribute::NoSync, Attribute::Speculatable})
    Own = Own.removeAttribute(Context, Kind);
  return AttributeList::get(Context, Own, Old.getRetAttrs(), Parameters);
}

static Function *copyWithTable(Function &F) {
  SmallVector<Type *> Parameters(F.getFunctionType()->params());
  Parameters.push_back(PointerType::getUnqual(F.getContext()));
  Function *Copy = Function::Create(
      FunctionType::get(F.getReturnType(), Parameters, /*isVarArg=*/false),
      F.getLinkage(), F.getName() + ".resident", F.getParent());
  ValueToValueMapTy Map;
  for (auto [Old, New] : zip(F.args(), Copy->args())) {
    New.setName(Old.getName());
    Map[&Old] = &New;
  }
  SmallVector<ReturnInst *> Returns;
  CloneFunctionInto(Copy, &F, Map, CloneFunctionChangeType::LocalChangesOnly,
                    Returns);
  Copy->setLinkage(GlobalValue::InternalLinkage);
  Copy->setAttributes(
      forgetEffects(F.getContext(), F.getAttributes(), F.arg_size()));
  Copy->getArg(F.arg_size())->setName("residents");
  return Copy;
}

void TransferRewriter::copyHelpers(const FunctionPlan &Plan,
                                   SmallVectorImpl<Function *> &Copied) {
  for (const auto &[Block, Own] : Plan.Blocks)
    for (const HostStep &S : Own.Steps)
      if (S.Helper && S.needsTable() && !Copies.contains(S.Helper)) {
        Copies[S.Helper] = copyWithTable(*S.Helper);
        Copied.push_back(S.Helper);
      }
}

void TransferRewriter::redirect(const HostStep &S, Value *Table) {
  auto &Old = *cast<CallBase>(S.I);
  SmallVector<Value *> Arguments(Old.args());
  Arguments.push_back(Table);
  IRBuilder<> B(&Old);
  Function *Copy = &getCopy(*S.Helper);
  CallBase *New = nullptr;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Old))
    New = B.CreateInvoke(Copy, Invoke->getNormalDest(), Invoke->getUnwindDest(),
                         Arguments);
  else
    New = B.CreateCall(Copy, Arguments);
  New->setCallingConv(Old.getCallingConv());
  New->setAttributes(
      forgetEffects(B.getContext(), Old.getAttributes(), Old.arg_size()));
  New->takeName(&Old);
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

bool TransferRewriter::narrow(const Launch &L) {
  if (!DropsCopies || !L.isNarrowed())
    return false;
  IRBuilder<> B(L.Call);
  Maps.narrow(B, L);
  LaunchIndex::markDone(*L.Call);
  return true;
}

void TransferRewriter::admit(const HostStep &S, Value *Table) {
  const Launch &L = *S.Launched;
  IRBuilder<> B(L.Call);
  Held.createAdmit(B, Table, L, Maps.narrow(B, L), S.addsResidents());
  LaunchIndex::markDone(*L.Call);
}

/// Makes \p Calls release the residents before their exceptions leave.
void TransferRewriter::addCleanup(ArrayRef<CallInst *> Calls, Value *Table) {
  Function &F = *Calls.front()->getFunction();
  Module &M = *F.getParent();
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "cleanup", &F));
  // C's serves any exception, and needs no C++ library.
  if (!F.hasPersonalityFn())
    F.setPersonalityFn(cast<Constant>(
        M.getOrInsertFunction(
             getEHPersonalityName(EHPersonality::GNU_C),
             FunctionType::get(B.getInt32Ty(), /*isVarArg=*/true))
            .getCallee()));
  LandingPadInst *Pad = B.CreateLandingPad(
      StructType::get(B.getPtrTy(), B.getInt32Ty()), /*NumClauses=*/0);
  Pad->setCleanup(true);
  Held.createRelease(B, Table);
  B.CreateResume(Pad);
  for (CallInst *Call : Calls)
    changeToInvokeAndSplitBasicBlock(Call, Pad->getParent());
}

void TransferRewriter::guardAccesses(Function &F, const FunctionPlan &Plan,
                                     Value *Table) {
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  struct Guard {
    Instruction *Before;
    Extent Touched;
    bool Writes;
    AddressRange Range = {};
  };
  std::vector<Guard> Guards;
  for (const auto &[Block, Own] : Plan.Blocks)
    for (const HostStep &S : Own.Steps) {
      if (!S.HeldBefore || S.Accesses.empty())
        continue;
      Loop *L = Plan.getHostLoop(LI, *S.I);
      if (L && !L->getLoopPreheader() &&
          !InsertPreheaderForLoop(L, &DT, &LI, nullptr,
                                  /*PreserveLCSSA=*/false))
        L = nullptr;
      for (const HostAccess &Access : S.Accesses)
        Guards.push_back({L ? L->getLoopPreheader()->getTerminator() : S.I,
                          Extent(Access, L, SE), Access.Writes});
    }
  {
    SCEVExpander Expander = compat::createExpander(SE, "touched");
    for (Guard &G : Guards)
      G.Range = G.Touched.expand(Expander, *G.Before);
  }
  FAM.invalidate(F, PreservedAnalyses::none());
  // From the end, so that each split moves few instructions.
  for (const Guard &G : reverse(Guards))
    Held.createTouch(*G.Before, Table, G.Range, G.Writes);
}

bool TransferRewriter::rewrite(Function &F, const FunctionPlan &Plan,
                               Planner::Role As) {
  Value *Table = As == Planner::Role::Helper ? F.getArg(F.arg_size() - 1)
                 : Plan.KeepsData            ? Held.createTable(F)
                                             : nullptr;
  if (Table)
    guardAccesses(F, Plan, Table);
  bool Changed = Table;
  SmallVector<CallInst *> Unwinding;
  auto ReleaseBefore = [&](Instruction &I) {
    IRBuilder<> B(&I);
    Held.createRelease(B, Table);
  };
  for (const auto &[Block, Own] : Plan.Blocks) {
    if (Own.ReleasesFirst)
      ReleaseBefore(*Block->getFirstInsertionPt());
    for (const HostStep &S : Own.Steps) {
      if (S.ReleasesAfter)
        ReleaseBefore(*S.I->getNextNode());
      if (S.Unwinds && S.HeldBefore) {
        // The unwinder skips a handler of another type, unless it cleans up.
        if (auto *Invoke = dyn_cast<InvokeInst>(S.I))
          Invoke->getLandingPadInst()->setCleanup(true);
        else
          Unwinding.push_back(cast<CallInst>(S.I));
      }
      if (S.Launched && S.needsTable())
        admit(S, Table);
      else if (S.Launched)
        Changed |= narrow(*S.Launched);
      else if (S.Helper && S.needsTable())
        redirect(S, Table);
    }
  }
  if (!Unwinding.empty())
    addCleanup(Unwinding, Table);
  if (Changed)
    FAM.invalidate(F, PreservedAnalyses::none());
  return Changed;
}
