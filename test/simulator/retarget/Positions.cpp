// An AMD wave operation has no mask: it acts on the lanes that execute it
// together. To find those, each thread keeps a position, a list with an entry
// for each loop and call that it is in, outermost first, and one for the
// operation. An entry is a place in reverse post-order and an iteration.
// Lanes with equal positions are together, and a lower position is earlier.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "retarget/Retarget.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace slipsim;

static Value *countIterations(const Loop &L) {
  BasicBlock *Header = L.getHeader();
  IRBuilder<> B(&Header->front());
  PHINode *Count = B.CreatePHI(B.getInt32Ty(), pred_size(Header));
  B.SetInsertPoint(Header->getFirstInsertionPt());
  Value *Next = B.CreateAdd(Count, B.getInt32(1));
  for (BasicBlock *From : predecessors(Header))
    Count->addIncoming(L.contains(From) ? Next : B.getInt32(0), From);
  return Count;
}

static Error trackPositionsIn(Function &F, unsigned &NumPlaces) {
  ReversePostOrderTraversal<Function *> Order(&F);
  DenseMap<const Value *, unsigned> Places;
  SmallVector<CallInst *> Calls;
  for (BasicBlock *BB : Order) {
    Places[BB] = NumPlaces++;
    for (Instruction &I : *BB)
      if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isConvergent()) {
        Places[Call] = NumPlaces++;
        Calls.push_back(Call);
      }
  }
  if (Calls.empty())
    return Error::success();
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  if (containsIrreducibleCFG<BasicBlock *>(Order, Loops))
    return unsupported("a loop with two entries beside wave operations", F);

  DenseMap<const Loop *, Value *> Iterations;
  for (CallInst *Call : Calls) {
    IRBuilder<> B(Call);
    SmallVector<std::pair<Value *, Value *>> Entries{{Call, B.getInt32(0)}};
    for (Loop *L = Loops.getLoopFor(Call->getParent()); L;
         L = L->getParentLoop()) {
      Value *&Iteration = Iterations[L];
      if (!Iteration)
        Iteration = countIterations(*L);
      Entries.emplace_back(L->getHeader(), Iteration);
    }
    for (auto [Place, Iteration] : reverse(Entries))
      callHook(B, "Enter", B.getVoidTy(),
               {B.getInt32(Places.at(Place)), Iteration});
    B.SetInsertPoint(Call->getNextNode());
    callHook(B, "Leave", B.getVoidTy(), {B.getInt32(Entries.size())});
  }
  return Error::success();
}

Error slipsim::trackPositions(Module &M) {
  unsigned NumPlaces = 0;
  for (Function &F : M)
    if (!F.isDeclaration())
      if (Error E = trackPositionsIn(F, NumPlaces))
        return E;
  return Error::success();
}
