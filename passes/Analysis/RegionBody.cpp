//===- RegionBody.cpp - What a host region's body does --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/RegionBody.h"
#include "OpenMP/Fork.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace slipstream;

/// Callees beyond this depth count as not in view.
static constexpr unsigned MaxCallDepth = 16;

static void addAccess(SmallSetVector<const Value *, 8> &Bases,
                      const Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects);
  for (const Value *Object : Objects)
    if (!isa<AllocaInst>(Object))
      Bases.insert(Object);
}

static bool isMarker(const Instruction &I) {
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
  return Intrinsic && Intrinsic->isAssumeLikeIntrinsic();
}

static bool endsInBarrier(const BasicBlock &Block) {
  for (const Instruction &I : reverse(Block)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (Call && classifyRegionCall(*Call) == RegionCall::Barrier)
      return true;
    if (!isMarker(I) && (Call || I.mayReadOrWriteMemory()))
      return false;
  }
  return false;
}

/// Whether \p Call goes to the C library, and cannot come back to the program.
static bool isLeafOfLibrary(const CallBase &Call,
                            const TargetLibraryInfo &Library) {
  LibFunc Routine;
  return Library.getLibFunc(Call, Routine) && Call.doesNotThrow() &&
         Call.getCalledFunction()->isDeclaration() &&
         Routine != LibFunc_qsort && Routine != LibFunc_fork;
}

/// Others may set the floating-point environment, which a join restores.
static bool isPlainIntrinsic(const CallBase &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::masked_scatter:
  case Intrinsic::prefetch:
  case Intrinsic::stackrestore:
  case Intrinsic::stacksave:
    return true;
  default:
    return isa<IntrinsicInst>(Call) && Call.onlyAccessesArgMemory() &&
           !Call.getCalledFunction()->isTargetIntrinsic();
  }
}

void RegionBodies::addCallee(RegionBody &Body, CallBase &Call, Function &F) {
  const RegionBody *Callee =
      F.isDeclaration() || F.isInterposable() ? nullptr : find(F);
  if (!Callee || Callee->NeedsEnd)
    Body.NeedsEnd = Callee ? Callee->NeedsEnd : &Call;
}

void RegionBodies::addCall(RegionBody &Body, CallBase &Call) {
  switch (classifyRegionCall(Call)) {
  case RegionCall::None:
    break;
  case RegionCall::Query:
  case RegionCall::Barrier:
    return;
  case RegionCall::Schedule:
    for (Value *Operand : drop_begin(Call.args(), !Call.arg_empty()))
      if (Operand->getType()->isPointerTy())
        addAccess(Body.Writes, Operand);
    return;
  case RegionCall::Synchronization:
    Body.IsOrdered = true;
    // A reduction calls its combiner.
    for (Value *Operand : Call.args())
      if (auto *Combiner = dyn_cast<Function>(Operand))
        addCallee(Body, Call, *Combiner);
    return;
  case RegionCall::Serialization:
  case RegionCall::Other:
    Body.NeedsEnd = &Call;
    return;
  }

  if (auto *Fill = dyn_cast<MemIntrinsic>(&Call); Fill && !Fill->isVolatile()) {
    addAccess(Body.Writes, Fill->getRawDest());
    if (auto *Copy = dyn_cast<MemTransferInst>(Fill))
      addAccess(Body.Reads, Copy->getRawSource());
    return;
  }
  if (!Call.mayHaveSideEffects()) {
    if (Call.mayReadFromMemory())
      Body.Reads.insert(nullptr);
    return;
  }
  Body.IsOrdered = true;
  bool EndsProgram = Call.doesNotReturn() && Call.doesNotThrow();
  if (isPlainIntrinsic(Call) || Call.onlyReadsMemory() || EndsProgram ||
      isLeafOfLibrary(Call,
                      FAM.getResult<TargetLibraryAnalysis>(*Call.getCaller())))
    return;
  if (Function *Callee = Call.getCalledFunction())
    addCallee(Body, Call, *Callee);
  else
    Body.NeedsEnd = &Call;
}

/// Null if \p F is recursive or too deep.
const RegionBody *RegionBodies::find(Function &F) {
  if (auto Found = Known.find(&F); Found != Known.end())
    return &Found->second;
  if (Open.size() == MaxCallDepth || is_contained(Open, &F))
    return nullptr;
  Open.push_back(&F);

  RegionBody Body;
  for (BasicBlock &Block : F)
    for (Instruction &I : Block) {
      if (Body.NeedsEnd || isMarker(I))
        continue;
      if (auto *Call = dyn_cast<CallBase>(&I))
        addCall(Body, *Call);
      else if (auto *Load = dyn_cast<LoadInst>(&I); Load && Load->isSimple())
        addAccess(Body.Reads, Load->getPointerOperand());
      else if (auto *Set = dyn_cast<StoreInst>(&I); Set && Set->isSimple())
        addAccess(Body.Writes, Set->getPointerOperand());
      else if (I.mayReadOrWriteMemory() || I.mayHaveSideEffects())
        Body.IsOrdered = true;
    }
  Body.EndsInBarrier = all_of(F, [](const BasicBlock &Block) {
    return !isa<ReturnInst>(Block.getTerminator()) || endsInBarrier(Block);
  });
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Backedges;
  FindFunctionBackedges(F, Backedges);
  Body.AlwaysReturns = Backedges.empty() || F.willReturn();

  Open.pop_back();
  return &Known.emplace(&F, std::move(Body)).first->second;
}
