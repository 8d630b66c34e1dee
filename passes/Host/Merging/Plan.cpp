//===- Plan.cpp - How one team runs several regions -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Merging/Plan.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace slipstream;

/// Sequential code is short if it has this many instructions for each region,
/// and copies or fills this many bytes at a time.
static constexpr unsigned MaxInstructions = 64, MaxBytes = 256;
/// Locals that begin or end in a span no longer share their place on the stack.
static constexpr uint64_t MaxExtendedBytes = 4096;

using Verdict = std::optional<MergeRefusal>;

namespace {
/// A region, or a sequential instruction that a barrier may have to order.
struct Step {
  Instruction *I;
  Footprint Accesses;
  bool IsGuarded = false;
  bool EndsInBarrier = false;
  bool IsAfterBarrier = false;
};

class Planner {
public:
  Planner(Footprints &Memory, Loop *L) : Memory(Memory), L(L) {}

  MergeDecision plan(ArrayRef<Instruction *> Code);

private:
  Verdict checkRegion(const Fork &Region) const;
  Verdict checkPaths() const;
  void chooseCopies(ArrayRef<Instruction *> Sequential);
  void addStep(Instruction &I);
  bool passThrough(ArrayRef<unsigned> Indices, BitVector &Pending);
  void placeBarriers();
  Verdict checkCost(const Loop *Part, ArrayRef<Instruction *> Sequential) const;

  Footprints &Memory;
  Loop *L;
  MergePlan Plan;
  std::vector<Step> Steps;
};
} // namespace

static std::string describe(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee ? "'" + demangle(Callee->getName()) + "'"
                : "a pointer or assembly code";
}

static MergeRefusal refuseLongCode() {
  return {"threads would wait through long sequential code",
          "move that code, or make it a parallel region"};
}

static MergeRefusal refuseIf() {
  return {"a region has an 'if' clause, or clauses in an unfamiliar form",
          "test the condition once, around all the regions"};
}

static bool isMarker(const Instruction &I) {
  return I.isLifetimeStartOrEnd() || I.isDebugOrPseudoInst() ||
         isa<AssumeInst, NoAliasScopeDeclInst>(I);
}

static bool isThreadLocal(const Value *V) {
  const auto *Address = dyn_cast<Constant>(V);
  return Address && Address->isThreadDependent();
}

/// Whether \p I is quick, and gives the same result on any thread. `freeze`
/// does not, and threads that disagree on a branch would miss a barrier.
static bool canRunInTeam(const Instruction &I) {
  if (I.isVolatile() || I.isAtomic())
    return false;
  if (const auto *Fill = dyn_cast<MemIntrinsic>(&I)) {
    const auto *Length = dyn_cast<ConstantInt>(Fill->getLength());
    return Length && Length->getValue().ule(MaxBytes);
  }
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
    return isTriviallyVectorizable(Intrinsic->getIntrinsicID()) ||
           isa<WithOverflowInst>(I);
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
             GetElementPtrInst, PHINode, ExtractValueInst, InsertValueInst,
             ExtractElementInst, InsertElementInst, ShuffleVectorInst, LoadInst,
             StoreInst, BranchInst, SwitchInst>(I);
}

static Verdict checkOperands(const Instruction &I) {
  if (any_of(I.operand_values(), isThreadLocal))
    return MergeRefusal{"the sequential code uses a thread-local variable",
                        "move that use, or the 'copyin', to the first region"};
  auto IsScalable = [](const Value *V) { return V->getType()->isScalableTy(); };
  if (IsScalable(&I) || any_of(I.operand_values(), IsScalable))
    return MergeRefusal{"the sequential code uses scalable vectors",
                        "move that code"};
  return std::nullopt;
}

static Verdict checkSequential(const Instruction &I) {
  if (canRunInTeam(I) || isThreadIdForClauses(I))
    return std::nullopt;
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call && classifyRegionCall(*Call) == RegionCall::Serialization)
    return refuseIf();
  if (Call)
    return MergeRefusal{"the sequential code calls " + describe(*Call),
                        "move the call, or have it inlined"};
  return MergeRefusal{std::string("threads cannot share the sequential '") +
                          I.getOpcodeName() + "'",
                      "move atomic and volatile accesses and arrays of "
                      "variable size out of the way"};
}

Verdict Planner::checkRegion(const Fork &Region) const {
  if (!Region.hasKnownClauses())
    return refuseIf();
  bool Varies = L && any_of(Region.getClauses(), [&](CallInst *Clause) {
                  return !L->isLoopInvariant(Fork::getClauseValue(*Clause));
                });
  if (Varies || !Region.hasSameClauses(Plan.Regions.front()))
    return MergeRefusal{
        "'num_threads' or 'proc_bind' may differ from one region to the next",
        "give them one constant, or a local that no region uses"};
  const CallBase *Call = Memory.getBody(Region).NeedsEnd;
  if (!Call)
    return std::nullopt;
  if (classifyRegionCall(*Call) != RegionCall::None || isa<IntrinsicInst>(Call))
    return MergeRefusal{"a region calls " + describe(*Call) +
                            ", which may rely on where the region ends",
                        "keep tasks, cancellation, nested regions and control "
                        "variables out of these regions"};
  return MergeRefusal{"a region calls " + describe(*Call) +
                          ", which is recursive or not in view",
                      "define it in this file, or declare it 'pure'"};
}

/// Checks that the loop neither cycles nor ends without running a region.
Verdict Planner::checkPaths() const {
  SmallPtrSet<BasicBlock *, 8> Forking;
  for (const Fork &Region : Plan.Regions)
    Forking.insert(Region.getCall().getParent());

  // A block is bounded if all ways on from it soon reach a region or an exit.
  SmallPtrSet<BasicBlock *, 8> Bounded = Forking, SureToFork = Forking;
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (BasicBlock *Block : reverse(L->blocks())) {
      if (all_of(successors(Block), [&](BasicBlock *Next) {
            return Bounded.contains(Next) || !L->contains(Next);
          }))
        Changed |= Bounded.insert(Block).second;
      if (all_of(successors(Block),
                 [&](BasicBlock *Next) { return SureToFork.contains(Next); }))
        Changed |= SureToFork.insert(Block).second;
    }
  }
  if (Bounded.size() != L->getNumBlocks())
    return refuseLongCode();
  if (!SureToFork.contains(L->getHeader()) || L->hasNoExitBlocks())
    return MergeRefusal{"the loop may end before its first region, or never",
                        "test its condition after the regions"};
  return std::nullopt;
}

/// A scalar that only sequential code changes, such as the loop's counter,
/// needs no barrier if each thread updates a copy.
void Planner::chooseCopies(ArrayRef<Instruction *> Sequential) {
  for (Instruction *I : Sequential)
    if (auto *Store = dyn_cast<StoreInst>(I))
      if (auto *Local = dyn_cast<AllocaInst>(Store->getPointerOperand()))
        if (Memory.isSlot(*Local) && !Local->isArrayAllocation() &&
            Local->getAllocatedType()->isSingleValueType())
          Plan.Copied.insert(Local);
  for (const Fork &Region : Plan.Regions)
    for (const Value *Slot : Memory.get(Region).Writes.Slots)
      Plan.Copied.erase(Slot);
  for (Instruction *I : Sequential)
    if (isa<MemIntrinsic>(I))
      for (const Value *Operand : I->operand_values())
        Plan.Copied.erase(Operand);
}

void Planner::addStep(Instruction &I) {
  Step New{&I, {}};
  if (const Fork *Region = Memory.getFork(I)) {
    New.Accesses = Memory.get(*Region);
    New.EndsInBarrier = Memory.getBody(*Region).EndsInBarrier;
  } else if (Value *Pointer = getLoadStorePointerOperand(&I)) {
    if (Plan.Copied.contains(Pointer))
      return;
    New.IsGuarded = isa<StoreInst>(I);
    Memory.add(New.IsGuarded ? New.Accesses.Writes : New.Accesses.Reads,
               *Pointer);
  } else if (auto *Fill = dyn_cast<MemIntrinsic>(&I)) {
    New.IsGuarded = true;
    Memory.add(New.Accesses.Writes, *Fill->getRawDest());
    if (auto *Copy = dyn_cast<MemTransferInst>(Fill))
      Memory.add(New.Accesses.Reads, *Copy->getRawSource());
  } else if (!I.isIntDivRem() || isSafeToSpeculativelyExecute(&I)) {
    // A division that may trap has to wait for a region that may exit.
    return;
  }
  Steps.push_back(std::move(New));
}

/// Moves \p Pending, the steps that some thread may still be in, over one
/// block's steps. Returns whether that took a new barrier.
bool Planner::passThrough(ArrayRef<unsigned> Indices, BitVector &Pending) {
  bool Added = false;
  for (unsigned Index : Indices) {
    Step &Next = Steps[Index];
    auto Conflicts = [&](unsigned Earlier) {
      return !(Next.IsGuarded && Steps[Earlier].IsGuarded) &&
             Next.Accesses.conflictsWith(Steps[Earlier].Accesses);
    };
    if (!Next.IsAfterBarrier && any_of(Pending.set_bits(), Conflicts))
      Added = Next.IsAfterBarrier = true;
    if (Next.IsAfterBarrier || Next.EndsInBarrier)
      Pending.reset();
    Pending[Index] = !Next.EndsInBarrier;
  }
  return Added;
}

void Planner::placeBarriers() {
  struct BlockState {
    SmallVector<unsigned> Indices;
    BitVector PendingAtEnd;
  };
  MapVector<BasicBlock *, BlockState> Blocks;
  for (BasicBlock *Block : Plan.LoopBlocks)
    Blocks[Block];
  for (auto [Index, Current] : enumerate(Steps))
    Blocks[Current.I->getParent()].Indices.push_back(Index);

  for (bool Changed = true; Changed;) {
    Changed = false;
    for (auto &[Block, State] : Blocks) {
      BitVector Pending(Steps.size());
      for (BasicBlock *Previous : predecessors(Block))
        if (L && L->contains(Previous))
          Pending |= Blocks[Previous].PendingAtEnd;
      Changed |= passThrough(State.Indices, Pending);
      Changed |= Pending.test(State.PendingAtEnd);
      State.PendingAtEnd |= Pending;
    }
  }
}

/// Weighs the loop \p Part, or without one the whole span.
Verdict Planner::checkCost(const Loop *Part,
                           ArrayRef<Instruction *> Sequential) const {
  auto IsInPart = [&](const Instruction *I) {
    return !Part || Part->contains(I);
  };
  ptrdiff_t ForksSaved = count_if(Plan.Regions,
                                  [&](const Fork &Region) {
                                    return IsInPart(&Region.getCall());
                                  }) -
                         (Part ? 0 : 1);
  if (count_if(Sequential, IsInPart) > ForksSaved * MaxInstructions)
    return refuseLongCode();
  // Where waiting threads sleep, a barrier costs as much as a fork and its
  // join.
  if (count_if(Plan.AfterBarrier, IsInPart) > ForksSaved)
    return MergeRefusal{
        "the barriers around sequential stores would cost more than the forks",
        "move those stores into a region, or out of the way"};
  return std::nullopt;
}

static Verdict checkLifetimes(ArrayRef<Instruction *> Code) {
  SmallPtrSet<const AllocaInst *, 8> Locals;
  uint64_t Bytes = 0;
  for (Instruction *I : Code) {
    if (!I->isLifetimeStartOrEnd())
      continue;
    const AllocaInst *Local =
        findAllocaForValue(std::prev(cast<CallInst>(I)->arg_end())->get());
    std::optional<TypeSize> Size =
        Local ? Local->getAllocationSize(I->getDataLayout()) : std::nullopt;
    if (Size && Locals.insert(Local).second)
      Bytes += Size->getKnownMinValue();
    if (!Size || Bytes > MaxExtendedBytes)
      return MergeRefusal{"large locals would all need the stack at once",
                          "declare them outside the loop and the regions"};
  }
  return std::nullopt;
}

MergeDecision Planner::plan(ArrayRef<Instruction *> Code) {
  SmallPtrSet<Instruction *, 8> Clauses;
  for (Instruction *I : Code)
    if (const Fork *Region = Memory.getFork(*I)) {
      Plan.Regions.push_back(*Region);
      Clauses.insert(Region->getClauses().begin(), Region->getClauses().end());
    }
  if (Plan.Regions.size() > MaxMergedRegions)
    return MergeRefusal{"there are too many regions", "join some by hand"};
  for (const Fork &Region : Plan.Regions)
    if (Verdict Refusal = checkRegion(Region))
      return *Refusal;

  SmallVector<Instruction *> Sequential;
  for (Instruction *I : Code) {
    if (isMarker(*I) || Clauses.contains(I))
      continue;
    if (Verdict Refusal = checkOperands(*I))
      return *Refusal;
    if (Memory.getFork(*I))
      continue;
    if (Verdict Refusal = checkSequential(*I))
      return *Refusal;
    Sequential.push_back(I);
  }
  if (Verdict Refusal = checkCost(L, Sequential))
    return *Refusal;
  if (Verdict Refusal = checkLifetimes(Code))
    return *Refusal;
  if (L) {
    if (Verdict Refusal = checkPaths())
      return *Refusal;
    append_range(Plan.LoopBlocks, L->blocks());
  }

  chooseCopies(Sequential);
  for (Instruction *I : Code)
    addStep(*I);
  placeBarriers();
  for (const Step &Current : Steps) {
    if (Current.IsGuarded)
      Plan.Guarded.push_back(Current.I);
    if (Current.IsAfterBarrier)
      Plan.AfterBarrier.push_back(Current.I);
  }
  // An inner loop may run far more often, so each has to pay for itself.
  for (const Loop *Part :
       L ? L->getLoopsInPreorder() : SmallVector<Loop *, 4>{nullptr})
    if (Verdict Refusal = checkCost(Part, Sequential))
      return *Refusal;
  return std::move(Plan);
}

MergeDecision slipstream::planNeighbours(ArrayRef<Fork> Regions,
                                         Footprints &Memory) {
  SmallVector<Instruction *> Code = {&Regions.front().getCall()};
  while (Code.back() != &Regions.back().getCall())
    Code.push_back(Code.back()->getNextNode());
  return Planner(Memory, nullptr).plan(Code);
}

MergeDecision slipstream::planLoop(Loop &L, Footprints &Memory) {
  SmallVector<Instruction *> Code;
  for (BasicBlock *Block : L.blocks()) {
    if (Block->hasAddressTaken())
      return MergeRefusal{"the loop has a label whose address is taken",
                          "use 'switch' instead"};
    append_range(Code, make_pointer_range(*Block));
  }
  return Planner(Memory, &L).plan(Code);
}
