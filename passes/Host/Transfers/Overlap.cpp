//===- Overlap.cpp - Host work beside a copy ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Transfers/Overlap.h"
#include "Host/Transfers/Extent.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace slipstream;

/// A loop with fewer trips is over before a thread has started.
static constexpr unsigned MinWorkTrips = 1024;

Loop *slipstream::getWorkLoop(const LoopInfo &LI, const BasicBlock &Block,
                              const CopyIn &Copy) {
  Loop *Outermost = nullptr;
  for (Loop *L = LI.getLoopFor(&Block); L && !L->contains(&Copy.getCall());
       L = L->getParentLoop())
    Outermost = L;
  return Outermost;
}

namespace {
class OverlapFinder {
public:
  OverlapFinder(const CopyIn &Copy, Planner &Plans,
                FunctionAnalysisManager &FAM, Function &F)
      : Copy(Copy), Plans(Plans), LI(FAM.getResult<LoopAnalysis>(F)),
        SE(FAM.getResult<ScalarEvolutionAnalysis>(F)),
        TLI(FAM.getResult<TargetLibraryAnalysis>(F)) {}

  std::expected<Overlap, StringRef> run();

private:
  bool isQuiet(const Instruction &I) const;
  bool startsAtCopy(Value &Pointer) const;
  bool isLong(const Loop &L) const;
  bool admit(BasicBlock &Block, BasicBlock::iterator From);
  bool refuse(StringRef Why) {
    Reason = Why;
    return false;
  }

  const CopyIn &Copy;
  Planner &Plans;
  const LoopInfo &LI;
  ScalarEvolution &SE;
  const TargetLibraryInfo &TLI;
  SmallVector<Overlap::Write> Writes;
  StringRef Reason =
      "no long loop ends before the next call, synchronization or return";
};
} // namespace

/// The planner also lets output, clocks and OpenMP's queries pass. A failed
/// copy must precede output, and a clock may be there to time it.
bool OverlapFinder::isQuiet(const Instruction &I) const {
  if (I.isTerminator())
    return isa<BranchInst, SwitchInst>(I);
  const auto *Call = dyn_cast<CallInst>(&I);
  return !Call ||
         (Call->doesNotThrow() &&
          (isa<IntrinsicInst>(Call) || Call->doesNotAccessMemory() ||
           isAllocationOrMath(*Call, TLI) || getFreedOperand(Call, &TLI)));
}

/// The check at run time would fail every time.
bool OverlapFinder::startsAtCopy(Value &Pointer) const {
  const SCEV *First = SE.getSCEV(&Pointer);
  while (const auto *Series = dyn_cast<SCEVAddRecExpr>(First)) {
    if (Series->getLoop()->contains(&Copy.getCall()))
      break;
    First = Series->getStart();
  }
  return any_of(Copy.entries(), [&](const MapEntry &Entry) {
    return Entry.Begin && SE.getSCEV(Entry.Begin) == First;
  });
}

bool OverlapFinder::isLong(const Loop &L) const {
  unsigned Trips = SE.getSmallConstantMaxTripCount(&L);
  return !L.isInnermost() || Trips == 0 || Trips >= MinWorkTrips;
}

bool OverlapFinder::admit(BasicBlock &Block, BasicBlock::iterator From) {
  for (Instruction &I : make_range(From, Block.end())) {
    if (!isQuiet(I))
      return false;
    HostStep S = Plans.classify(I);
    if (!S.Passes || S.Helper)
      return false;
    for (const HostAccess &Access : S.Accesses) {
      if (!Access.Writes)
        continue;
      if (startsAtCopy(*Access.Pointer))
        return refuse("the host then writes or frees what it copies");
      if (!Extent(Access, getWorkLoop(LI, Block, Copy), SE).isBounded())
        return refuse(
            "the host then writes to addresses that cannot be bounded");
      Writes.push_back({&I, Access});
    }
  }
  return true;
}

std::expected<Overlap, StringRef> OverlapFinder::run() {
  BasicBlock *Start = Copy.getCall().getParent();
  if (!admit(*Start, std::next(Copy.getCall().getIterator())))
    return std::unexpected(Reason);

  // A loop is taken whole or not at all, as its writes are checked ahead of it.
  SmallSetVector<BasicBlock *, 16> Reached;
  Reached.insert(succ_begin(Start), succ_end(Start));
  SmallPtrSet<BasicBlock *, 16> Admitted;
  Overlap Found;
  for (size_t I = 0; I != Reached.size(); ++I) {
    BasicBlock *First = Reached[I];
    if (First == Start || Admitted.contains(First))
      continue;
    Loop *L = getWorkLoop(LI, *First, Copy);
    ArrayRef<BasicBlock *> Blocks = L ? L->getBlocks() : ArrayRef(First);
    if (!all_of(Blocks, [&](BasicBlock *B) { return admit(*B, B->begin()); }))
      continue;
    for (BasicBlock *Block : Blocks) {
      Admitted.insert(Block);
      Reached.insert(succ_begin(Block), succ_end(Block));
    }
    if (L && isLong(*L))
      Found.Blocks.insert(First);
  }
  if (Found.Blocks.empty())
    return std::unexpected(Reason);

  // What leads to no long loop is not worth its checks.
  for (size_t I = 0; I != Found.Blocks.size(); ++I)
    for (BasicBlock *Before : predecessors(Found.Blocks[I]))
      if (Admitted.contains(Before))
        Found.Blocks.insert(Before);
  for (const Overlap::Write &W : Writes)
    if (W.I->getParent() == Start || Found.Blocks.contains(W.I->getParent()))
      Found.Writes.push_back(W);
  return Found;
}

std::expected<Overlap, StringRef> Overlap::find(const CopyIn &Copy,
                                                Planner &Plans,
                                                FunctionAnalysisManager &FAM) {
  return OverlapFinder(Copy, Plans, FAM, *Copy.getCall().getFunction()).run();
}
