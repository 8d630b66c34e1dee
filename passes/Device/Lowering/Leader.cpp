//===- Leader.cpp - Sequential code on a whole block ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/Leader.h"
#include "Device/Lowering/Building.h"
#include "Device/Lowering/TeamLocals.h"
#include "Support/Lookup.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace slipstream;

namespace {
class SequentialGuards {
public:
  SequentialGuards(Function &Kernel, const GPUTarget &Target);
  LeaderBlocks run();

private:
  bool isReplicated(const Value *Pointer) const {
    return Replicated.contains(getUnderlyingObject(Pointer, FullLookup));
  }
  bool mayBeOnLeadersStack(const Value *Pointer) const;
  /// Whether only the leader may run \p I.
  bool mustRunOnce(const Instruction &I) const;
  /// Whether \p I runs on all threads whoever uses its result.
  bool mustRunOnAll(Instruction &I) const;
  bool steersBarriers(Instruction &Branch, const PostDominatorTree &PDT) const;
  void findDecidingLoads();
  void findInstructionsForAll();
  void guard(ArrayRef<Instruction *> Run);

  Function &Kernel;
  const GPUTarget &Target;
  SequentialCode Sequential;
  /// Allocas of which each thread keeps an equal copy.
  SmallPtrSet<const Value *, 8> Replicated;
  /// Whether the sequential code uses any other alloca. Only the leader's copy
  /// of those is valid.
  bool UsesLeadersStack = false;
  /// Loads on which the threads have to agree.
  SmallPtrSet<const Instruction *, 8> DecidingLoads;
  /// What all threads run, or else need the result of.
  SmallPtrSet<Instruction *, 32> ForAll;
  LeaderBlocks Guarded;
};
} // namespace

/// Whether another team could write what \p Load reads.
static bool mayChangeUnseen(const LoadInst &Load) {
  const Value *Object = getUnderlyingObject(Load.getPointerOperand());
  if (const auto *Variable = dyn_cast<GlobalVariable>(Object))
    return !Variable->isConstant() &&
           Variable->getAddressSpace() != GPUTarget::SharedAddressSpace;
  return !isa<AllocaInst>(Object) &&
         !Load.hasMetadata(LLVMContext::MD_invariant_load);
}

SequentialGuards::SequentialGuards(Function &Kernel, const GPUTarget &Target)
    : Kernel(Kernel), Target(Target), Sequential(findSequentialCode(Kernel)) {
  for (Instruction *I : Sequential)
    if (isa<AllocaInst>(I) && isReplicable(*I, Sequential))
      Replicated.insert(I);
  UsesLeadersStack = any_of(Sequential, [&](Instruction *I) {
    return !isa<GetElementPtrInst, AddrSpaceCastInst>(I) &&
           !I->isLifetimeStartOrEnd() && any_of(I->operands(), [&](Value *V) {
             return isa<AllocaInst>(getUnderlyingObject(V, FullLookup)) &&
                    !isReplicated(V);
           });
  });
}

bool SequentialGuards::mayBeOnLeadersStack(const Value *Pointer) const {
  return UsesLeadersStack && !isReplicated(Pointer) &&
         !isa<Argument, GlobalVariable>(getUnderlyingObject(Pointer));
}

bool SequentialGuards::mustRunOnce(const Instruction &I) const {
  if (isAssumeLikeIntrinsic(&I) || isPureMath(I))
    return false;
  if (I.isAtomic() || I.isVolatile() || DecidingLoads.contains(&I))
    return true;
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return !Load->hasMetadata(LLVMContext::MD_invariant_load) &&
           mayBeOnLeadersStack(Load->getPointerOperand());
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return !isReplicated(Store->getPointerOperand());
  if (const auto *Fill = dyn_cast<MemIntrinsic>(&I))
    return !isReplicated(Fill->getDest());
  // The other threads could not go on after a call that does not return.
  const auto *Call = dyn_cast<CallBase>(&I);
  return (I.mayReadOrWriteMemory() || I.mayHaveSideEffects()) &&
         !(Call && Call->doesNotReturn());
}

bool SequentialGuards::mustRunOnAll(Instruction &I) const {
  if (!Sequential.contains(&I) || I.isTerminator() || isa<AllocaInst>(I))
    return true;
  return I.mayHaveSideEffects() && !isa<AssumeInst>(I) && !isPureMath(I) &&
         !mustRunOnce(I);
}

/// Whether threads that took different ways at \p Branch could miss a barrier.
bool SequentialGuards::steersBarriers(Instruction &Branch,
                                      const PostDominatorTree &PDT) const {
  df_iterator_default_set<BasicBlock *> Visited;
  if (const DomTreeNode *Join = PDT[Branch.getParent()]->getIDom())
    Visited.insert(Join->getBlock());
  for (BasicBlock *Next : successors(&Branch))
    for (BasicBlock *BB : depth_first_ext(Next, Visited))
      if (any_of(*BB, [&](Instruction &I) {
            return !Sequential.contains(&I) || mustRunOnce(I);
          }))
        return true;
  return false;
}

/// Programs poll flags that other teams set, with plain loads. One thread gets
/// a stale value at worst, but several could get different ones.
void SequentialGuards::findDecidingLoads() {
  PostDominatorTree PDT(Kernel);
  SetVector<Instruction *> Inputs;
  for (Instruction *I : Sequential)
    if (I->isTerminator() && I->getNumSuccessors() > 1 &&
        steersBarriers(*I, PDT))
      Inputs.insert(I);
  for (size_t Index = 0; Index != Inputs.size(); ++Index) {
    Instruction *I = Inputs[Index];
    if (!Sequential.contains(I) || mustRunOnce(*I))
      continue;
    if (const auto *Load = dyn_cast<LoadInst>(I);
        Load && mayChangeUnseen(*Load)) {
      DecidingLoads.insert(Load);
      continue;
    }
    for (Value *Operand : I->operands())
      if (auto *Input = dyn_cast<Instruction>(Operand))
        Inputs.insert(Input);
  }
}

void SequentialGuards::findInstructionsForAll() {
  SmallVector<Instruction *> Worklist;
  for (Instruction &I : instructions(Kernel))
    if (mustRunOnAll(I))
      Worklist.push_back(&I);
  while (!Worklist.empty()) {
    Instruction *I = Worklist.pop_back_val();
    if (!ForAll.insert(I).second || (Sequential.contains(I) && mustRunOnce(*I)))
      continue;
    for (Value *Operand : I->operands())
      if (auto *Input = dyn_cast<Instruction>(Operand))
        Worklist.push_back(Input);
  }
}

void SequentialGuards::guard(ArrayRef<Instruction *> Run) {
  IRBuilder<> B(Run.front());
  proposeBarrier(B);
  BasicBlock *Before = B.GetInsertBlock();
  Instruction *After = Run.back()->getNextNode();
  guardBy(B, B.CreateIsNull(Target.createThreadId(B), "is.leader"));
  BasicBlock *Guard = B.GetInsertBlock();
  Guarded.insert(Guard);
  for (Instruction *I : Run)
    I->moveBeforePreserving(*Guard, Guard->getTerminator()->getIterator());

  IRBuilder<> Rest(After);
  proposeBarrier(Rest);
  auto IsOutside = [&](Use &U) {
    return cast<Instruction>(U.getUser())->getParent() != Guard;
  };
  for (Instruction *I : Run) {
    if (none_of(I->uses(), IsOutside))
      continue;
    if (ForAll.contains(I)) {
      Value *Slot = createSharedVariable(*Kernel.getParent(), I->getType(),
                                         "slipstream_broadcast");
      B.CreateStore(I, Slot);
      I->replaceUsesWithIf(Rest.CreateLoad(I->getType(), Slot), IsOutside);
      continue;
    }
    PHINode *Phi =
        PHINode::Create(I->getType(), 2, "", After->getParent()->begin());
    I->replaceUsesWithIf(Phi, IsOutside);
    Phi->addIncoming(I, Guard);
    Phi->addIncoming(PoisonValue::get(I->getType()), Before);
  }
}

LeaderBlocks SequentialGuards::run() {
  findDecidingLoads();
  findInstructionsForAll();
  SmallVector<SmallVector<Instruction *>> Runs(1);
  for (Instruction &I : instructions(Kernel)) {
    if (Sequential.contains(&I) && !isa<PHINode>(I) &&
        (!ForAll.contains(&I) || mustRunOnce(I)))
      Runs.back().push_back(&I);
    else if (!Runs.back().empty())
      Runs.emplace_back();
  }
  // Arithmetic on values that only the leader has does no harm on the others.
  for (ArrayRef<Instruction *> Run : Runs)
    if (any_of(Run, [](Instruction *I) {
          return I->mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(I);
        }))
      guard(Run);
  return Guarded;
}

LeaderBlocks slipstream::guardSequentialCode(Function &Kernel,
                                             const GPUTarget &Target) {
  return SequentialGuards(Kernel, Target).run();
}
