//===- PrivateCopies.cpp - The variables of a reduction -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/PrivateCopies.h"
#include "OpenMP/Runtime.h"
#include "Support/Lookup.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/FunctionComparator.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;

static const Value *getObject(const Value *Pointer) {
  return Pointer ? getUnderlyingObject(Pointer, FullLookup) : nullptr;
}

static std::optional<ElementLoop> matchElementLoop(const Loop &L) {
  if (!L.isLoopSimplifyForm() || L.getExitingBlock() != L.getLoopLatch())
    return std::nullopt;
  auto *Latch = dyn_cast<BranchInst>(L.getLoopLatch()->getTerminator());
  auto *Test = Latch ? dyn_cast<ICmpInst>(Latch->getCondition()) : nullptr;
  if (!Test || Test->getPredicate() != CmpInst::ICMP_EQ ||
      L.contains(Latch->getSuccessor(0)) ||
      !Latch->getSuccessor(0)->phis().empty())
    return std::nullopt;

  BasicBlock *Before = L.getLoopPreheader();
  const DataLayout &DL = Latch->getDataLayout();
  ElementLoop Found = {dyn_cast<BranchInst>(Before->getTerminator()),
                       Latch,
                       nullptr,
                       nullptr,
                       0,
                       0,
                       to_vector<2>(L.blocks())};
  for (PHINode &Phi : L.getHeader()->phis()) {
    Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
    Value *&First = Next == Test->getOperand(0) ? Found.Dest : Found.Source;
    std::optional<int64_t> Step = Phi.getType()->isPointerTy()
                                      ? Next->getPointerOffsetFrom(&Phi, DL)
                                      : std::nullopt;
    if (First || !Step || *Step <= 0)
      return std::nullopt;
    First = Phi.getIncomingValueForBlock(Before);
    Found.ElementSize = *Step;
  }
  if (!Found.Entry || !Found.Dest)
    return std::nullopt;
  std::optional<int64_t> Size =
      Test->getOperand(1)->getPointerOffsetFrom(Found.Dest, DL);
  if (!Size || *Size <= 0)
    return std::nullopt;
  Found.Count = *Size / Found.ElementSize;
  return Found;
}

/// Gives the loops preheaders on the way, and keeps \p DT up to date.
static SmallVector<ElementLoop, 4> findElementLoops(DominatorTree &DT) {
  LoopInfo LI(DT);
  for (Loop *L : to_vector(LI))
    simplifyLoop(L, &DT, &LI, nullptr, nullptr, nullptr,
                 /*PreserveLCSSA=*/false);
  SmallVector<ElementLoop, 4> Loops;
  for (const Loop *L : LI.getLoopsInPreorder())
    if (std::optional<ElementLoop> Found = matchElementLoop(*L))
      Loops.push_back(*Found);
  return Loops;
}

void ElementLoop::erase() const {
  Entry->setSuccessor(0, Latch->getSuccessor(0));
  DeleteDeadBlocks(Blocks);
}

static bool isPointerDifference(const User *U) {
  return match(U, m_Sub(m_PtrToInt(m_Value()), m_PtrToInt(m_Value())));
}

SmallVector<Instruction *> slipstream::getAccesses(AllocaInst &Object) {
  SmallSetVector<Value *, 16> Addresses;
  SmallSetVector<Instruction *, 16> Accesses;
  Addresses.insert(&Object);
  for (size_t Index = 0; Index != Addresses.size(); ++Index)
    for (User *U : Addresses[Index]->users()) {
      auto *I = cast<Instruction>(U);
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(I))
        Addresses.insert(I);
      else if (!isa<ICmpInst>(I) && !I->isLifetimeStartOrEnd() &&
               !(isa<PtrToIntInst>(I) &&
                 all_of(I->users(), isPointerDifference)))
        Accesses.insert(I);
    }
  return to_vector(Accesses);
}

SmallVector<Use *> slipstream::getAddressUses(AllocaInst &Copy) {
  SmallVector<Use *> Uses;
  for (Use &U : Copy.uses()) {
    if (Copy.getAddressSpace() == 0)
      Uses.push_back(&U);
    else if (isa<AddrSpaceCastInst>(U.getUser()))
      append_range(Uses, make_pointer_range(U.getUser()->uses()));
  }
  erase_if(Uses, [](Use *U) {
    return cast<Instruction>(U->getUser())->isLifetimeStartOrEnd();
  });
  return Uses;
}

/// Which entry of \p List is at \p Address.
static std::optional<unsigned>
getPosition(const Value &Address, const Value &List, const DataLayout &DL) {
  std::optional<int64_t> Offset = Address.getPointerOffsetFrom(&List, DL);
  if (!Offset || *Offset < 0)
    return std::nullopt;
  return *Offset / DL.getPointerSize();
}

/// The stores that fill the list of \p Call with allocas, in the list's order.
static SmallVector<StoreInst *> readList(CallInst &Call) {
  Value *List = ReductionCall(Call).getList();
  auto *Slots = dyn_cast<AllocaInst>(List->stripPointerCasts());
  if (!Slots)
    return {};
  SmallVector<Instruction *> Accesses = getAccesses(*Slots);
  erase(Accesses, &Call);
  SmallVector<StoreInst *> Entries(Accesses.size());
  for (Instruction *I : Accesses) {
    auto *Store = dyn_cast<StoreInst>(I);
    if (!Store ||
        !isa<AllocaInst>(Store->getValueOperand()->stripPointerCasts()))
      return {};
    std::optional<unsigned> Position =
        getPosition(*Store->getPointerOperand(), *List, Call.getDataLayout());
    if (!Position || *Position >= Entries.size() || Entries[*Position])
      return {};
    Entries[*Position] = Store;
  }
  return Entries;
}

/// The edge that the thread with the result of \p Call takes.
static std::optional<BasicBlockEdge> getResultEdge(CallInst &Call) {
  auto *Branch = dyn_cast<BranchInst>(Call.getParent()->getTerminator());
  auto *Test = Branch && Branch->isConditional()
                   ? dyn_cast<ICmpInst>(Branch->getCondition())
                   : nullptr;
  if (!Test || !Call.hasOneUse() || Test->getOperand(0) != &Call ||
      Test->getPredicate() != CmpInst::ICMP_EQ ||
      !match(Test->getOperand(1), m_One()))
    return std::nullopt;
  return BasicBlockEdge(Call.getParent(), Branch->getSuccessor(0));
}

static SmallVector<ReductionVariable, 2>
findVariables(CallInst &Call, ArrayRef<ElementLoop> Loops,
              const DominatorTree &DT) {
  std::optional<BasicBlockEdge> HasResult = getResultEdge(Call);
  if (!HasResult)
    return {};
  SmallVector<ReductionVariable, 2> Variables;
  for (StoreInst *Entry : readList(Call)) {
    auto *Copy =
        cast<AllocaInst>(Entry->getValueOperand()->stripPointerCasts());
    std::optional<TypeSize> Size =
        Copy->getAllocationSize(Call.getDataLayout());
    if (!Size || Size->isZero())
      return {};
    ReductionVariable V = {Copy, nullptr, 1, *Size, {}, {}, getAccesses(*Copy)};
    unsigned Initializers = 0;
    for (const ElementLoop &L : Loops) {
      if (L.Count * L.ElementSize != *Size)
        continue;
      if (getObject(L.Source) == Copy &&
          DT.dominates(*HasResult, L.Entry->getParent()))
        V.Final = L;
      if (getObject(L.Dest) == Copy && DT.dominates(L.Latch, &Call)) {
        V.Init = L;
        ++Initializers;
      }
    }
    if (V.Final) {
      V.Count = V.Final->Count;
      V.ElementSize = V.Final->ElementSize;
    }
    erase_if(V.Accesses, [&](Instruction *I) {
      return I == Entry || (V.Final && V.Final->contains(I));
    });
    if (Initializers != 1 || !V.Final ||
        !all_of(V.Accesses,
                [&](Instruction *I) { return DT.dominates(V.Init->Entry, I); }))
      V.Init.reset();
    erase_if(V.Accesses,
             [&](Instruction *I) { return V.Init && V.Init->contains(I); });
    Variables.push_back(V);
  }
  return Variables;
}

SmallVector<ReductionVariable, 2>
slipstream::findReductionVariables(CallInst &Call) {
  // Once optimized, the program's loops could pass for the front end's.
  if (!ReductionCall(Call).getCombiner())
    return {};
  DominatorTree DT(*Call.getFunction());
  return findVariables(Call, findElementLoops(DT), DT);
}

/// Cuts a copy of \p Whole, which combines two lists, down to one element of
/// \p V, their entry \p Position.
static Function *sliceCombiner(Function &Whole, unsigned Position,
                               const ReductionVariable &V,
                               CleanUpFunction CleanUp) {
  ValueToValueMapTy Map;
  Function *Slice = CloneFunction(&Whole, Map);
  Slice->setName("slipstream.combine");
  stripDebugInfo(*Slice);
  DominatorTree DT(*Slice);
  SmallVector<ElementLoop, 4> Loops = findElementLoops(DT);

  // What depends on the variable's addresses, and on those of the others.
  SmallSetVector<Instruction *, 32> Own, Others;
  SmallVector<std::pair<Instruction *, Argument *>> Addresses;
  for (Instruction &I : instructions(*Slice))
    for (Argument &List : Slice->args())
      if (auto *Load = dyn_cast<LoadInst>(&I);
          Load && getObject(Load->getPointerOperand()) == &List) {
        bool IsOwn = getPosition(*Load->getPointerOperand(), List,
                                 I.getDataLayout()) == Position;
        (IsOwn ? Own : Others).insert(Load);
        if (IsOwn)
          Addresses.push_back({Load, &List});
      }
  for (auto *Set : {&Own, &Others})
    for (size_t Index = 0; Index != Set->size(); ++Index)
      for (User *U : (*Set)[Index]->users())
        Set->insert(cast<Instruction>(U));

  uint64_t Count = 1;
  for (const ElementLoop &L : Loops) {
    if (Own.contains(L.Latch))
      Count *= L.Count;
    L.Latch->setCondition(ConstantInt::getTrue(Slice->getContext()));
  }
  if (Count != V.Count ||
      Loops.size() != LoopInfo(DT).getLoopsInPreorder().size() ||
      any_of(instructions(*Slice), [&](Instruction &I) {
        return I.mayHaveSideEffects() && !I.isLifetimeStartOrEnd() &&
               Own.contains(&I) == Others.contains(&I);
      })) {
    Slice->eraseFromParent();
    return nullptr;
  }

  for (Instruction *I : Others)
    if (!I->use_empty())
      I->replaceAllUsesWith(Constant::getNullValue(I->getType()));
  for (Instruction *I : Others)
    if (!I->isTerminator())
      I->eraseFromParent();
  for (auto [Load, Element] : Addresses) {
    Load->replaceAllUsesWith(Element);
    Load->eraseFromParent();
  }
  CleanUp(*Slice);
  return Slice;
}

bool slipstream::addCombiners(MutableArrayRef<ReductionVariable> Variables,
                              CallInst &Call, CleanUpFunction CleanUp) {
  Function *Combiner = ReductionCall(Call).getCombiner();
  if (!Combiner)
    return false;
  CleanUp(*Combiner);
  for (auto [Position, V] : enumerate(Variables)) {
    V.Combine = sliceCombiner(*Combiner, Position, V, CleanUp);
    if (!V.Combine)
      return false;
  }
  return true;
}

/// Whether the only thing that happens to the \p Outer variables between their
/// initialisation and \p Teams is that \p Threads is combined into them, each
/// variable into the one at the same position.
static bool onlyCollect(ArrayRef<ReductionVariable> Outer, CallInst &Threads,
                        CallInst &Teams, const DominatorTree &DT) {
  BasicBlockEdge HasResult = *getResultEdge(Threads);
  DenseMap<const Instruction *, unsigned> Collects;
  for (auto [Position, V] : enumerate(Outer))
    for (Instruction *I : V.Accesses) {
      auto *Store = dyn_cast<StoreInst>(I);
      if (Store && getObject(Store->getValueOperand()) == V.Copy)
        return false;
      if (DT.dominates(HasResult, I->getParent()))
        Collects[I] = Position;
      else if (!DT.dominates(I, &Threads) && !DT.dominates(&Teams, I))
        return false;
    }

  SmallVector<unsigned> Order;
  for (BasicBlock *BB :
       ReversePostOrderTraversal<Function *>(Teams.getFunction()))
    for (Instruction &I : *BB)
      if (auto Found = Collects.find(&I);
          Found != Collects.end() &&
          (Order.empty() || Order.back() != Found->second))
        Order.push_back(Found->second);
  return equal(Order, seq<unsigned>(Outer.size()));
}

bool slipstream::fuseReductions(CallInst &Threads, CallInst &Teams,
                                CleanUpFunction CleanUp) {
  Function *InnerCombiner = ReductionCall(Threads).getCombiner();
  Function *OuterCombiner = ReductionCall(Teams).getCombiner();
  if (!InnerCombiner || !OuterCombiner)
    return false;
  CleanUp(*InnerCombiner);
  CleanUp(*OuterCombiner);
  GlobalNumberState Globals;
  if (FunctionComparator(InnerCombiner, OuterCombiner, &Globals).compare())
    return false;

  DominatorTree DT(*Teams.getFunction());
  SmallVector<ElementLoop, 4> Loops = findElementLoops(DT);
  auto Inner = findVariables(Threads, Loops, DT);
  auto Outer = findVariables(Teams, Loops, DT);
  if (Inner.empty() || Inner.size() != Outer.size() ||
      !onlyCollect(Outer, Threads, Teams, DT))
    return false;

  // A destructor, which comes after the reduction, needs a copy of its own, and
  // so does a construct that starts afresh at each trip of a loop.
  LoopInfo LI(DT);
  SmallVector<std::pair<ReductionVariable *, AllocaInst *>> Merges;
  for (auto [From, To] : zip(Inner, Outer))
    if (From.Init && !LI.getLoopFor(From.Init->Entry->getParent()) &&
        getObject(From.Final->Dest) == To.Copy &&
        From.getSize() == To.getSize() &&
        none_of(From.Accesses,
                [&](Instruction *I) { return DT.dominates(&Threads, I); }))
      Merges.push_back({&From, To.Copy});

  Threads.replaceAllUsesWith(ConstantInt::get(Threads.getType(), 1));
  Threads.eraseFromParent();
  for (auto [From, To] : Merges) {
    From->Init->erase();
    From->Final->erase();
    IRBuilder<> B(To->getNextNode());
    Value *Address = B.CreateAddrSpaceCast(To, B.getPtrTy());
    for (Use *U : getAddressUses(*From->Copy))
      U->set(Address);
  }
  CleanUp(*Teams.getFunction());
  return true;
}
