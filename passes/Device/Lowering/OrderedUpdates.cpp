//===- OrderedUpdates.cpp - Updates in the lanes' order -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/OrderedUpdates.h"
#include "Device/Lowering/Building.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace slipstream;

bool slipstream::mayWait(const Instruction &I,
                         const RuntimeUseAnalysis::Result &Uses) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return I.isAtomic() && !I.use_empty();
  // A placeholder may become a barrier.
  if (Call->cannotDuplicate())
    return true;
  const Function *Callee = getDirectCallee(*Call);
  if (!Callee || Callee->isIntrinsic())
    return Call->isConvergent();
  if (auto Use = Uses.find(Callee); Use != Uses.end())
    return Use->second.hasAny(RuntimeUse::Barrier);
  return !Callee->isDeclaration() && !GPUTarget::isVendorRoutine(*Callee);
}

bool slipstream::canMeetBetween(Instruction &Begin, Instruction &End,
                                const RuntimeUseAnalysis::Result &Uses) {
  Function &F = *Begin.getFunction();
  DominatorTree DT(F);
  LoopInfo LI(DT);
  ReversePostOrderTraversal<const Function *> Order(&F);
  if (Uses.lookup(&F).hasAny(RuntimeUse::Synchronization) ||
      containsIrreducibleCFG<const BasicBlock *>(Order, LI) ||
      LI.getLoopFor(Begin.getParent()) || LI.getLoopFor(End.getParent()))
    return false;

  SmallPtrSet<BasicBlock *, 32> Entered;
  for (SmallVector<Instruction *> Worklist = {&Begin}; !Worklist.empty();) {
    Instruction *I = Worklist.pop_back_val();
    if (I == &End)
      continue;
    if (isa<ReturnInst>(I) || mayWait(*I, Uses))
      return false;
    if (!I->isTerminator()) {
      Worklist.push_back(I->getNextNode());
      continue;
    }
    for (BasicBlock *Next : successors(I)) {
      if (!DT.dominates(Begin.getParent(), Next))
        return false;
      if (Entered.insert(Next).second)
        Worklist.push_back(&Next->front());
    }
  }
  return true;
}

namespace {
/// The slots of a contribution that has been noted and not yet applied.
struct Note {
  const Contribution *Source;
  Value *Index, *Amount;
};

/// What the lanes do together.
class Meeting {
public:
  Meeting(IRBuilderBase &B, const GPUTarget &Target, Value *Lane, Value *Lanes)
      : B(B), Target(Target), Lane(Lane), Lanes(Lanes) {}

  Value *any(Value *Vote) { return B.CreateIsNotNull(ballot(Vote)); }
  void apply(const Note &N);

private:
  Value *ballot(Value *Vote) { return Target.createBallot(B, Vote, Lanes); }
  Value *shuffle(Value *Number, Value *Source);
  /// Each writes the sum of the amounts for an index.
  void applyToOneIndex(const Note &N, Value *Index);
  void applyToAnyIndices(const Note &N, Value *Index, Value *Active);
  void write(const Note &N, Value *Index, Value *Amount);

  IRBuilderBase &B;
  const GPUTarget &Target;
  Value *Lane, *Lanes;
};
} // namespace

/// Stands for no index, and for no lane.
static constexpr uint32_t Nothing = ~0U;

Value *Meeting::shuffle(Value *Number, Value *Source) {
  Type *Ty = Number->getType();
  unsigned Bits = Ty->getScalarSizeInBits(), Words = divideCeil(Bits, 32);
  Type *WideTy = B.getIntNTy(Words * 32);
  Value *Vector = B.CreateBitCast(
      B.CreateZExt(B.CreateBitCast(Number, B.getIntNTy(Bits)), WideTy),
      FixedVectorType::get(B.getInt32Ty(), Words));
  for (unsigned Word : seq(Words))
    Vector = B.CreateInsertElement(
        Vector,
        Target.createShuffle(B, B.CreateExtractElement(Vector, Word), Source,
                             Lanes),
        Word);
  return B.CreateBitCast(
      B.CreateTrunc(B.CreateBitCast(Vector, WideTy), B.getIntNTy(Bits)), Ty);
}

void Meeting::write(const Note &N, Value *Index, Value *Amount) {
  Type *Ty = Amount->getType();
  Value *Address = B.CreateInBoundsGEP(Ty, N.Source->Copy, Index);
  B.CreateStore(N.Source->Operator.create(B, B.CreateLoad(Ty, Address), Amount),
                Address);
}

void Meeting::applyToOneIndex(const Note &N, Value *Index) {
  const ReductionOperator &Operator = N.Source->Operator;
  Value *Sum = B.CreateLoad(Operator.getType(), N.Amount);
  unsigned WarpSize = Target.getWarpSize(*B.GetInsertBlock()->getParent());
  for (unsigned Distance = WarpSize / 2; Distance; Distance /= 2)
    Sum = Operator.create(B, Sum, shuffle(Sum, B.CreateXor(Lane, Distance)));
  createIf(B, B.CreateIsNull(Lane), [&] { write(N, Index, Sum); });
}

/// The lanes with one index form a list, which each round shortens by half.
void Meeting::applyToAnyIndices(const Note &N, Value *Index, Value *Active) {
  Value *Peers = Active;
  for (unsigned Bit : seq(Log2_64_Ceil(N.Source->Count))) {
    // A select would keep a predicate for each bit, and ptxas then runs out.
    Value *OnTop = B.CreateShl(Index, 31 - Bit);
    Value *Own = B.CreateSExt(B.CreateAShr(OnTop, 31), Peers->getType());
    Value *Votes = ballot(B.CreateIsNeg(OnTop));
    Peers = B.CreateAnd(Peers, B.CreateNot(B.CreateXor(Votes, Own)));
  }
  auto FindFirst = [&](Value *Mask) {
    return B.CreateTrunc(
        B.CreateBinaryIntrinsic(Intrinsic::cttz, Mask, B.getFalse()),
        B.getInt32Ty());
  };
  Value *None = B.getInt32(Nothing);
  Value *HasIndex = B.CreateICmpNE(Index, None);
  Value *Above = B.CreateAnd(
      Peers, B.CreateShl(ConstantInt::getSigned(Peers->getType(), -2),
                         B.CreateZExt(Lane, Peers->getType())));
  Value *Follower = B.CreateSelect(
      B.CreateAnd(HasIndex, B.CreateIsNotNull(Above)), FindFirst(Above), None);
  Value *NextSlot = createSlot(B, B.getInt32Ty());
  B.CreateStore(Follower, NextSlot);

  const ReductionOperator &Operator = N.Source->Operator;
  createIf(B, any(B.CreateICmpNE(Follower, None)), [&] {
    createDoWhile(B, [&] {
      Value *Next = B.CreateLoad(B.getInt32Ty(), NextSlot);
      Value *Sum = B.CreateLoad(Operator.getType(), N.Amount);
      Value *HasNext = B.CreateICmpNE(Next, None);
      Value *Source = B.CreateSelect(HasNext, Next, Lane);
      Value *Both = Operator.create(B, Sum, shuffle(Sum, Source));
      B.CreateStore(B.CreateSelect(HasNext, Both, Sum), N.Amount);
      Next = shuffle(Next, Source);
      B.CreateStore(Next, NextSlot);
      return any(B.CreateICmpNE(Next, None));
    });
  });
  createIf(
      B, B.CreateAnd(HasIndex, B.CreateICmpEQ(FindFirst(Peers), Lane)),
      [&] { write(N, Index, B.CreateLoad(Operator.getType(), N.Amount)); });
}

void Meeting::apply(const Note &N) {
  Value *Index = B.CreateLoad(B.getInt32Ty(), N.Index);
  Value *Active = ballot(B.CreateICmpNE(Index, B.getInt32(Nothing)));
  createIf(B, B.CreateIsNotNull(Active), [&] {
    Value *Alike = ballot(B.CreateICmpEQ(Index, shuffle(Index, B.getInt32(0))));
    Instruction *After = &*B.GetInsertPoint(), *Then, *Else;
    SplitBlockAndInsertIfThenElse(
        B.CreateICmpEQ(Alike, Constant::getAllOnesValue(Alike->getType())),
        After, &Then, &Else);
    B.SetInsertPoint(Then);
    applyToOneIndex(N, Index);
    B.SetInsertPoint(Else);
    applyToAnyIndices(N, Index, Active);
    B.SetInsertPoint(After);
    Target.createWarpBarrier(B, Lanes);
  });
}

/// The loops around \p Contributions, by depth.
static SmallVector<Loop *> findLoops(ArrayRef<Contribution> Contributions,
                                     const LoopInfo &LI) {
  SmallVector<Loop *> Loops = to_vector(LI);
  for (size_t Index = 0; Index != Loops.size(); ++Index)
    append_range(Loops, Loops[Index]->getSubLoops());
  erase_if(Loops, [&](const Loop *L) {
    return none_of(Contributions,
                   [&](const Contribution &C) { return L->contains(C.Store); });
  });
  return Loops;
}

/// Passes through the stack each value that no longer dominates its uses.
static void repairSSA(Function &F) {
  DominatorTree DT(F);
  SmallVector<Instruction *> Broken;
  for (Instruction &I : instructions(F))
    if (any_of(I.uses(), [&](const Use &U) { return !DT.dominates(&I, U); }))
      Broken.push_back(&I);
  for (Instruction *I : Broken)
    DemoteRegToStack(*I);
}

void slipstream::orderUpdates(Instruction &Begin, Instruction &End,
                              ArrayRef<Contribution> Contributions,
                              const GPUTarget &Target, Value *Lane,
                              Value *Lanes) {
  // A lane is at the end, at the start, or at the back edge of a loop.
  constexpr unsigned Finished = 0, Starting = 1;
  Function &F = *Begin.getFunction();
  IRBuilder<> B(&Begin);
  BasicBlock *Before = Begin.getParent();
  BasicBlock *Dispatch = SplitBlock(Before, &Begin);
  BasicBlock *Start = SplitBlock(Dispatch, &Begin);
  BasicBlock *Last = End.getParent();
  BasicBlock *Together = SplitBlock(Last, &End);
  BasicBlock *After = SplitBlock(Together, &End);
  DominatorTree DT(F);
  LoopInfo LI(DT);

  B.SetInsertPoint(Before->getTerminator());
  Value *PlaceSlot = createSlot(B, B.getInt32Ty());
  Value *GoalSlot = createSlot(B, B.getInt32Ty());
  B.CreateStore(B.getInt32(Starting), GoalSlot);
  B.SetInsertPoint(Last->getTerminator());
  B.CreateStore(B.getInt32(Finished), PlaceSlot);
  B.SetInsertPoint(Dispatch->getTerminator());
  SwitchInst *Switch =
      B.CreateSwitch(B.CreateLoad(B.getInt32Ty(), GoalSlot), Together);
  Switch->getNextNode()->eraseFromParent();
  Switch->addCase(B.getInt32(Starting), Start);

  // The first place of each depth.
  SmallVector<Value *> Depths;
  for (Loop *L : findLoops(Contributions, LI)) {
    ConstantInt *Place = B.getInt32(Starting + Switch->getNumCases());
    if (L->getLoopDepth() > Depths.size())
      Depths.push_back(Place);
    SmallVector<BasicBlock *> Latches;
    L->getLoopLatches(Latches);
    L->setLoopID(nullptr);
    BasicBlock *Leave =
        SplitBlockPredecessors(L->getHeader(), Latches, ".meet");
    Switch->addCase(Place, SplitBlock(Leave, Leave->getTerminator()));
    Leave->getTerminator()->setSuccessor(0, Together);
    B.SetInsertPoint(Leave->getTerminator());
    B.CreateStore(Place, PlaceSlot);
  }

  SmallVector<Note> Notes;
  for (const Contribution &C : Contributions) {
    Type *Ty = C.Operator.getType();
    Note N = {&C, createSlot(B, B.getInt32Ty()), createSlot(B, Ty)};
    B.SetInsertPoint(Switch);
    B.CreateStore(B.getInt32(Nothing), N.Index);
    B.CreateStore(C.Operator.Initial, N.Amount);
    B.SetInsertPoint(C.Store);
    Value *Index = B.CreatePtrDiff(Ty, C.Store->getPointerOperand(), C.Copy);
    B.CreateStore(B.CreateTrunc(Index, B.getInt32Ty()), N.Index);
    B.CreateStore(C.Store->getValueOperand(), N.Amount);
    C.Store->eraseFromParent();
    Notes.push_back(N);
  }

  Instruction *Close = Together->getTerminator();
  B.SetInsertPoint(Close);
  Meeting Warp(B, Target, Lane, Lanes);
  for (const Note &N : Notes)
    Warp.apply(N);
  // A lane waits while others are in a deeper loop, so that they stay in step.
  Value *Place = B.CreateLoad(B.getInt32Ty(), PlaceSlot), *Goal = Place;
  for (Value *First : drop_begin(Depths, !Depths.empty())) {
    Value *IsDeep = B.CreateICmpUGE(Place, First);
    Goal = B.CreateSelect(B.CreateICmpEQ(IsDeep, Warp.any(IsDeep)), Goal,
                          B.getInt32(Finished));
  }
  B.CreateStore(Goal, GoalSlot);
  B.CreateCondBr(Warp.any(B.CreateICmpNE(Place, B.getInt32(Finished))),
                 Dispatch, After);
  Close->eraseFromParent();
  repairSSA(F);
}
