//===- Barriers.cpp - Only barriers that order something ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/Barriers.h"
#include "Device/Lowering/Placeholder.h"
#include "Support/Lookup.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral Proposal = "barrier";

void slipstream::proposeBarrier(IRBuilderBase &B, Value *Variable) {
  createPlaceholder(B, Proposal, B.getVoidTy(),
                    ArrayRef(&Variable, Variable ? 1 : 0));
}

namespace {
/// A variable in shared memory, with whether it is sealed; or the kernel, which
/// stands for all that its arguments point to; or null, for any unsealed place.
using Place = PointerIntPair<const Value *, 1, bool>;

/// What some code does to memory that the threads of a team share.
class Accesses {
public:
  void add(Place Where, bool Writes, bool ByLeader) {
    Kinds[Where] |= ByLeader ? (Writes ? WrittenByLeader : ReadByLeader)
                             : (Writes ? WrittenByAll : ReadByAll);
  }
  /// Forgets all but the accesses to \p Variable.
  void restrictTo(const Value *Variable);
  bool conflictsWith(const Accesses &Other) const;
  bool empty() const { return Kinds.empty(); }

private:
  enum : unsigned {
    ReadByAll = 1,
    WrittenByAll = 2,
    ReadByLeader = 4,
    WrittenByLeader = 8
  };
  SmallDenseMap<Place, unsigned> Kinds;
};

class BarrierPlacement {
public:
  BarrierPlacement(const KernelModel &Model, const LeaderBlocks &Leader);
  /// For a function without regions, whose barriers are \p Existing.
  BarrierPlacement(const KernelModel &Model, const LeaderBlocks &Leader,
                   ArrayRef<CallInst *> Existing)
      : Model(Model), Leader(Leader), Candidates(Existing),
        Kept(Existing.begin(), Existing.end()) {}

  /// Returns how many candidates order nothing, and erases those.
  unsigned prune();
  bool run(const GPUTarget &Target);
  /// From \p From as far as the nearest barriers, in one direction.
  Accesses collect(Instruction &From, bool Forward);

private:
  bool isBarrier(const Instruction &I) const;
  /// \p Pointer is null if it is unknown.
  void addAccess(const Instruction &I, const Value *Pointer, bool Writes,
                 Accesses &Found);
  void addAccesses(Instruction &I, Accesses &Found);

  const KernelModel &Model;
  const LeaderBlocks &Leader;
  SequentialCode Sequential;
  SmallVector<CallInst *> Candidates;
  SmallPtrSet<const Instruction *, 16> Kept;
  /// Proposals inside regions.
  SmallPtrSet<const Instruction *, 4> Inner;
  DenseMap<const GlobalVariable *, bool> Sealed;
};
} // namespace

static bool mayOverlap(Place A, Place B) {
  auto Covers = [](Place Unknown, Place Other) {
    return !Unknown.getPointer() && !Other.getInt();
  };
  return A == B || Covers(A, B) || Covers(B, A);
}

/// Whether every access to \p Variable is a plain one in \p Kernel.
static bool isSealed(const Value &Variable, const Function &Kernel) {
  return all_of(Variable.uses(), [&](const Use &U) {
    const User *Access = U.getUser();
    if (isa<GEPOperator, AddrSpaceCastOperator>(Access))
      return isSealed(*Access, Kernel);
    if (isPlaceholder(*Access, Proposal))
      return true;
    const auto *I = dyn_cast<Instruction>(Access);
    if (!I || I->getFunction() != &Kernel)
      return false;
    if (const auto *Store = dyn_cast<StoreInst>(Access))
      return Store->isSimple() && Store->getValueOperand() != U;
    const auto *Load = dyn_cast<LoadInst>(Access);
    return Load && Load->isSimple();
  });
}

void BarrierPlacement::addAccess(const Instruction &I, const Value *Pointer,
                                 bool Writes, Accesses &Found) {
  const Value *Object =
      Pointer ? getUnderlyingObject(Pointer, FullLookup) : nullptr;
  const auto *Variable = dyn_cast_or_null<GlobalVariable>(Object);
  if (isa_and_nonnull<AllocaInst>(Object) ||
      (Variable && Variable->isConstant() && !Writes))
    return;
  Place Where;
  if (isa_and_nonnull<Argument>(Object) && isKernel(*Model.Kernel))
    Where.setPointer(Model.Kernel);
  if (Variable && Variable->hasLocalLinkage() &&
      Variable->getAddressSpace() == GPUTarget::SharedAddressSpace) {
    auto [Known, IsNew] = Sealed.try_emplace(Variable);
    if (IsNew)
      Known->second =
          isKernel(*Model.Kernel) && isSealed(*Variable, *Model.Kernel);
    Where = {Variable, Known->second};
  }
  Found.add(Where, Writes, Leader.contains(I.getParent()));
}

void Accesses::restrictTo(const Value *Variable) {
  for (Place Where : to_vector(make_first_range(Kinds)))
    if (Where.getPointer() != Variable)
      Kinds.erase(Where);
}

bool Accesses::conflictsWith(const Accesses &Other) const {
  auto Overwrites = [](unsigned Writer, unsigned User) {
    return (Writer & WrittenByAll) ||
           ((Writer & WrittenByLeader) && (User & (ReadByAll | WrittenByAll)));
  };
  for (auto [Mine, MyKinds] : Kinds)
    for (auto [Theirs, TheirKinds] : Other.Kinds)
      if (mayOverlap(Mine, Theirs) &&
          (Overwrites(MyKinds, TheirKinds) || Overwrites(TheirKinds, MyKinds)))
        return true;
  return false;
}

BarrierPlacement::BarrierPlacement(const KernelModel &Model,
                                   const LeaderBlocks &Leader)
    : Model(Model), Leader(Leader),
      Sequential(findSequentialCode(*Model.Kernel)),
      Candidates(findPlaceholders(*Model.Kernel, Proposal)) {
  for (CallInst *Candidate : Candidates)
    if (!Sequential.contains(Candidate))
      Inner.insert(Candidate);
  // Last, so that they are the ones to stay: one often serves several guards.
  append_range(Candidates, findRegionMarks(*Model.Kernel));
  Kept.insert(Candidates.begin(), Candidates.end());
}

bool BarrierPlacement::isBarrier(const Instruction &I) const {
  if (Kept.contains(&I) && !Inner.contains(&I))
    return true;
  // Idle threads skip the barriers inside a region.
  return !Model.HasIdleThreads &&
         (Kept.contains(&I) || GPUTarget::isPartOfBarrier(I));
}

void BarrierPlacement::addAccesses(Instruction &I, Accesses &Found) {
  if (!I.mayReadOrWriteMemory() || isAssumeLikeIntrinsic(&I) ||
      I.hasMetadata(LLVMContext::MD_invariant_load) || isPureMath(I))
    return;
  if (auto *Copy = dyn_cast<MemTransferInst>(&I)) {
    // Outside an SPMD kernel's regions this is `firstprivate`, and OpenMP
    // leaves it to the program to order that read with writes to the original.
    if (Model.Mapping != TeamMapping::AllThreads || !Sequential.contains(&I) ||
        !isa<Argument>(getUnderlyingObject(Copy->getSource())))
      addAccess(I, Copy->getSource(), /*Writes=*/false, Found);
  }
  if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
    return addAccess(I, Fill->getDest(), /*Writes=*/true, Found);
  // An atomic may publish any earlier access of the team.
  addAccess(I, I.isAtomic() ? nullptr : getLoadStorePointerOperand(&I),
            I.mayWriteToMemory(), Found);
}

Accesses BarrierPlacement::collect(Instruction &From, bool Forward) {
  Accesses Found;
  SmallPtrSet<BasicBlock *, 16> Entered;
  SmallVector<Instruction *> Worklist;
  auto StepFrom = [&](Instruction &I) {
    if (Instruction *Next = Forward ? I.getNextNode() : I.getPrevNode())
      return Worklist.push_back(Next);
    auto Enter = [&](BasicBlock *BB) {
      if (Entered.insert(BB).second)
        Worklist.push_back(Forward ? &BB->front() : &BB->back());
    };
    // A caller may have done, or may go on to do, anything.
    if (!isKernel(*Model.Kernel) &&
        (Forward ? succ_empty(I.getParent()) : I.getParent()->isEntryBlock()))
      Found.add(Place(), /*Writes=*/true, /*ByLeader=*/false);
    if (Forward)
      for_each(successors(I.getParent()), Enter);
    else
      for_each(predecessors(I.getParent()), Enter);
  };
  for (StepFrom(From); !Worklist.empty();) {
    Instruction &I = *Worklist.pop_back_val();
    if (isBarrier(I))
      continue;
    addAccesses(I, Found);
    StepFrom(I);
  }
  return Found;
}

unsigned BarrierPlacement::prune() {
  // One at a time, because each counts on those that are still there.
  for (CallInst *Candidate : Candidates) {
    Accesses Before = collect(*Candidate, /*Forward=*/false);
    if (isPlaceholder(*Candidate, Proposal) && !Candidate->arg_empty())
      Before.restrictTo(Candidate->getArgOperand(0));
    if (Before.conflictsWith(collect(*Candidate, /*Forward=*/true)))
      continue;
    Kept.erase(Candidate);
    erasePlaceholder(*Candidate);
  }
  return Candidates.size() - Kept.size();
}

bool BarrierPlacement::run(const GPUTarget &Target) {
  prune();
  bool HasOuter = false;
  for (CallInst *Candidate : Candidates) {
    if (!Kept.contains(Candidate))
      continue;
    HasOuter |= !Inner.contains(Candidate);
    IRBuilder<> B(Candidate);
    Target.createBarrier(B, /*Aligned=*/!Model.HasIdleThreads);
    erasePlaceholder(*Candidate);
  }
  return HasOuter;
}

bool slipstream::placeBarriers(const KernelModel &Model,
                               const GPUTarget &Target,
                               const LeaderBlocks &Leader) {
  return BarrierPlacement(Model, Leader).run(Target);
}

/// With idle threads, no barrier but the candidates is relied on.
static KernelModel describeAnyFunction(Function &F) {
  KernelModel Model;
  Model.Kernel = &F;
  Model.Mapping = TeamMapping::Leader;
  Model.HasIdleThreads = true;
  return Model;
}

unsigned slipstream::eraseNeedlessBarriers(Function &F,
                                           ArrayRef<CallInst *> Barriers,
                                           const LeaderBlocks &Leader) {
  return BarrierPlacement(describeAnyFunction(F), Leader, Barriers).prune();
}

unsigned slipstream::eraseNeedlessFences(Function &F) {
  KernelModel Model = describeAnyFunction(F);
  LeaderBlocks None;
  BarrierPlacement Walker(Model, None, {});
  unsigned Count = 0;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (GPUTarget::isFence(I) &&
        (Walker.collect(I, /*Forward=*/false).empty() ||
         Walker.collect(I, /*Forward=*/true).empty())) {
      I.eraseFromParent();
      ++Count;
    }
  return Count;
}

static bool isOnlyRead(Argument &Parameter) {
  SmallSetVector<Value *, 16> Derived;
  Derived.insert(&Parameter);
  for (size_t Index = 0; Index != Derived.size(); ++Index)
    for (User *U : Derived[Index]->users()) {
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(U))
        Derived.insert(U);
      else if (!isa<LoadInst, ICmpInst>(U))
        return false;
    }
  return true;
}

void slipstream::dropNoAliasIfWritten(Function &F) {
  for (Argument &Parameter : F.args())
    if (Parameter.hasNoAliasAttr() && !isOnlyRead(Parameter))
      Parameter.removeAttr(Attribute::NoAlias);
}
