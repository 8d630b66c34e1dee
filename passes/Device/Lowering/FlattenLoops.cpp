//===- FlattenLoops.cpp - One loop for each construct ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/FlattenLoops.h"
#include "Device/Lowering/Building.h"
#include "Device/Lowering/LoopNest.h"
#include "Device/Lowering/Regions.h"
#include "Device/Lowering/Schedule.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;

namespace {
struct ForLoop {
  Schedule *S;
  std::optional<LoopNest> Nest;
  /// No index is negative, as in every loop that a front end has normalised.
  bool CountsFromZero;
  /// The `distribute` whose work this loop takes over, if any.
  const Schedule *FusedWith = nullptr;
};

class ScheduleLowering {
public:
  ScheduleLowering(Function &F, const KernelModel *Model, LoopInfo &LI)
      : Model(Model), LI(LI), Schedules(Schedule::collect(F)),
        B(F.getContext(), InstSimplifyFolder(F.getDataLayout())) {}

  LoopForm run(bool Flatten);

private:
  bool mayRedistribute(const ScheduleRequest &Teams) const;
  /// Returns whether \p Distribute is fused into the loops that it holds.
  bool planDistribute(Schedule &Distribute);
  void narrowIsLast(Schedule &Distribute, ArrayRef<ForLoop *> Inner,
                    bool IsFused);
  void flatten(const ForLoop &For);
  void restride(const LoopNest &Nest, const ScheduleRequest &Request,
                Value *Start, Value *End);

  const KernelModel *Model;
  LoopInfo &LI;
  SmallVector<Schedule, 2> Schedules;
  SmallVector<ForLoop, 2> Fors;
  /// Chunk loops that are left with a single chunk.
  ChunkLoops SingleTrip;
  IRBuilder<InstSimplifyFolder> B;
};
} // namespace

/// Makes a loop in LCSSA form leave where it would start a second trip.
static void leaveAfterFirstTrip(const CountedLoop &Chunks) {
  BranchInst &Exit = *Chunks.Exit;
  if (Chunks.testsAtBottom())
    return Exit.setCondition(
        ConstantInt::getBool(Exit.getContext(), !Chunks.staysIfTrue()));

  BasicBlock *Header = Chunks.L->getHeader(), *Latch = Chunks.L->getLoopLatch();
  BasicBlock *After = Exit.getSuccessor(Chunks.staysIfTrue() ? 1 : 0);
  for (PHINode &Phi : After->phis())
    Phi.addIncoming(
        Phi.getIncomingValueForBlock(Header)->DoPHITranslation(Header, Latch),
        Latch);
  Header->removePredecessor(Latch, /*KeepOneInputPHIs=*/true);
  Latch->getTerminator()->replaceSuccessorWith(Header, After);
  Latch->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
}

/// Tells later passes that a 64-bit index is never negative, where the way to
/// its start is too long for them to see that.
static void stateIndexRange(PHINode &Index, Instruction &Next) {
  if (!Next.getType()->isIntegerTy(64))
    return;
  Next.setHasNoUnsignedWrap();
  IRBuilder<> B(Index.getParent(), Index.getParent()->getFirstInsertionPt());
  B.CreateAssumption(B.CreateIsNotNeg(&Index));
}

void ScheduleLowering::restride(const LoopNest &Nest,
                                const ScheduleRequest &Request, Value *Start,
                                Value *End) {
  const CountedLoop &Iterations = Nest.Iterations;
  Loop &L = *Iterations.L;
  Type *Ty = End->getType();
  B.SetInsertPoint(L.getLoopPreheader()->getTerminator());
  Value *Step = B.CreateZExt(Request.Members, Ty, "step", /*IsNonNeg=*/true);

  B.SetInsertPoint(L.getHeader(), L.getHeader()->begin());
  PHINode *Index = B.CreatePHI(Ty, 2, "index");
  B.SetInsertPoint(L.getLoopLatch()->getTerminator());
  // Only an unsigned 32-bit index can get near the end of its range.
  bool IsWide = Ty->isIntegerTy(64);
  Value *Next = Request.IsSigned || IsWide
                    ? B.CreateAdd(Index, Step, "index.next", /*HasNUW=*/true,
                                  /*HasNSW=*/IsWide)
                    : B.CreateBinaryIntrinsic(Intrinsic::uadd_sat, Index, Step);
  Index->addIncoming(Start, L.getLoopPreheader());
  Index->addIncoming(Next, L.getLoopLatch());
  if (!match(Request.First, m_Zero()))
    stateIndexRange(*Index, *cast<Instruction>(Next));

  B.SetInsertPoint(Iterations.Exit);
  Value *Stay =
      Iterations.testsAtBottom()
          ? B.CreateICmpULT(Next, End)
          : B.CreateAnd(B.CreateICmpULT(Index, End), Request.TakesPart);
  Iterations.Exit->setCondition(Iterations.staysIfTrue() ? Stay
                                                         : B.CreateNot(Stay));

  for (PHINode *Old : Nest.Indices) {
    B.SetInsertPoint(L.getHeader(), L.getHeader()->getFirstInsertionPt());
    Old->replaceAllUsesWith(
        B.CreateIntCast(Index, Old->getType(), Request.IsSigned));
    Old->eraseFromParent();
  }

  // The threads are the vector lanes, so a request to vectorize is met.
  if (MDNode *ID = L.getLoopID())
    L.setLoopID(makePostTransformationMetadata(Ty->getContext(), ID,
                                               {"llvm.loop.vectorize."}, {}));
}

/// Whether some local in memory may live from one iteration of \p L to the
/// next.
static bool mayCarryMemory(const Loop &L) {
  auto StartsInLoop = [&](const User *U) {
    return match(U, m_Intrinsic<Intrinsic::lifetime_start>()) &&
           L.contains(cast<Instruction>(U));
  };
  return any_of(L.getHeader()->getParent()->getEntryBlock(),
                [&](const Instruction &I) {
                  return isa<AllocaInst>(I) && none_of(I.users(), StartsInLoop);
                });
}

/// The values that an iteration leaves to the next, other than its index.
static SmallVector<PHINode *> findCarriedValues(const LoopNest &Nest) {
  SmallVector<PHINode *> Carried;
  for (PHINode &Phi : Nest.Iterations.L->getHeader()->phis())
    if (!is_contained(Nest.Indices, &Phi))
      Carried.push_back(&Phi);
  return Carried;
}

static bool isUsedAfter(const Value &V, const Loop &L) {
  return any_of(V.users(), [&](const User *U) {
    return !L.contains(cast<Instruction>(U));
  });
}

/// The runtime starts a region for each chunk, so each of a thread's iterations
/// finds fresh `firstprivate` values. Programs come to rely on that, as when
/// they advance a pointer that the front end happens to pass by value. OpenMP
/// also lets all such values be carried, but not just some.
static void refreshPrivateValues(const LoopNest &Nest) {
  Loop &L = *Nest.Iterations.L;
  SmallVector<PHINode *> Carried = findCarriedValues(Nest);
  if (Nest.Iterations.testsAtBottom() || mayCarryMemory(L) ||
      any_of(Carried, [&](PHINode *Phi) { return isUsedAfter(*Phi, L); }))
    return;
  for (PHINode *Phi : Carried) {
    Phi->replaceAllUsesWith(
        Phi->getIncomingValueForBlock(L.getLoopPreheader()));
    Phi->eraseFromParent();
  }
}

/// In optimized code a phi need not be a variable of the source, and so cannot
/// be refreshed. Only the runtime's chunks then give the same values.
static bool needsChunks(const LoopNest &Nest) {
  const Loop &L = *Nest.Iterations.L;
  SmallVector<PHINode *> Carried = findCarriedValues(Nest);
  return Nest.Iterations.testsAtBottom() && !Carried.empty() &&
         none_of(Carried, [&](PHINode *Phi) {
           return isUsedAfter(*Phi->getIncomingValueForBlock(L.getLoopLatch()),
                              L);
         });
}

void ScheduleLowering::flatten(const ForLoop &For) {
  ScheduleRequest Request = For.S->getRequest();
  Request.Kind = ScheduleKind::Chunked;
  Request.Chunk = ConstantInt::get(Request.First->getType(), 1);
  B.SetInsertPoint(For.S->getCall());
  if (For.FusedWith) {
    ScheduleRequest Teams = For.FusedWith->getRequest();
    if (Teams.IsDefault)
      refreshPrivateValues(*For.Nest);
    Request.First = Teams.First;
    Request.Last = Teams.Last;
    Request.spreadOverGrid(B, Teams.Member, Teams.Members,
                           Model->Environment.MaxBlockSize);
  }
  Share Own = createShare(B, Request);
  Value *End = Request.createEnd(B);
  Type *Ty = End->getType();
  // Counting from 0 cannot overflow, and so needs no limit.
  Value *Start = match(Request.First, m_Zero())
                     ? B.CreateZExt(Request.Member, Ty)
                     : Own.Lower;
  Share Whole = {B.CreateSelect(Request.TakesPart, Start, End), Request.Last,
                 B.CreateZExt(Request.Members, Ty), Own.IsLast};

  restride(*For.Nest, Request, Start, End);
  append_range(SingleTrip, For.Nest->Chunks);
  For.S->resolve(Whole);
}

/// Whether the team asks if it ran the last iteration only after \p Inner.
static bool readsIsLastAfter(const Schedule &Distribute,
                             ArrayRef<ForLoop *> Inner) {
  return none_of(Distribute.getResults().IsLast->users(), [&](User *U) {
    return isa<PHINode>(U) || any_of(Inner, [&](const ForLoop *For) {
             return isPotentiallyReachable(cast<Instruction>(U),
                                           For->S->getCall());
           });
  });
}

/// Each thread has its own copy of a team's `lastprivate`, so only the one that
/// ran the last iteration may write it back.
void ScheduleLowering::narrowIsLast(Schedule &Distribute,
                                    ArrayRef<ForLoop *> Inner, bool IsFused) {
  Value *TeamIsLast = Distribute.getResults().IsLast;
  if (TeamIsLast->use_empty())
    return;
  B.SetInsertPointPastAllocas(Distribute.getCall()->getFunction());
  Value *Flag = B.CreateAlloca(B.getInt32Ty(), nullptr, "ran.last");
  B.SetInsertPoint(Distribute.getCall());
  B.CreateStore(B.getInt32(0), Flag);
  for (Use &U : make_early_inc_range(TeamIsLast->uses())) {
    B.SetInsertPoint(cast<Instruction>(U.getUser()));
    U.set(B.CreateLoad(B.getInt32Ty(), Flag));
  }
  for (ForLoop *For : Inner) {
    Value *IsLast = For->S->getResults().IsLast;
    B.SetInsertPoint(cast<Instruction>(IsLast)->getNextNode());
    B.CreateStore(IsFused ? IsLast : B.CreateAnd(TeamIsLast, IsLast), Flag);
  }
}

/// Whether it is up to us which team runs an iteration.
bool ScheduleLowering::mayRedistribute(const ScheduleRequest &Teams) const {
  // Before a device link, LLVM has folded the default chunk to this constant.
  return Teams.IsDefault ||
         (Teams.Kind == ScheduleKind::Chunked && !Model->ObservesMapping &&
          !Model->HasIdleThreads &&
          match(Teams.Chunk, m_SpecificInt(Model->Environment.MaxBlockSize)));
}

bool ScheduleLowering::planDistribute(Schedule &Distribute) {
  ScheduleRequest Teams = Distribute.getRequest();
  bool CountsFromZero = match(Teams.First, m_Zero());
  SmallVector<ForLoop *> Inner;
  for (ForLoop &For : Fors)
    if (sharesChunkOf(*For.S, Distribute, LI)) {
      For.CountsFromZero = CountsFromZero;
      Inner.push_back(&For);
    }
  // Under a leader, sequential code may depend on the loop, and must see the
  // same values on all threads.
  if (Inner.empty() || !Model || Model->Mapping == TeamMapping::Leader ||
      !readsIsLastAfter(Distribute, Inner))
    return false;

  bool IsFused = mayRedistribute(Teams) && CountsFromZero;
  SmallVector<const Schedule *> InnerSchedules;
  SmallVector<LoopNest> Nests;
  for (ForLoop *For : Inner) {
    // A blocked share of a chunk as large as the team is one iteration too.
    ScheduleRequest Threads = For->S->getRequest();
    IsFused &=
        For->Nest && !needsChunks(*For->Nest) &&
        (Threads.hasUnitChunk() || Threads.Kind == ScheduleKind::Blocked);
    InnerSchedules.push_back(For->S);
    if (For->Nest)
      Nests.push_back(*For->Nest);
    if (const Loop *L = LI.getLoopFor(For->S->getCall()->getParent()))
      unmarkCompositeRegion(*L);
  }

  std::optional<ChunkLoops> Chunks =
      matchDistributeLoops(Distribute, InnerSchedules, Nests, LI);
  IsFused &= Chunks.has_value();
  if (Chunks && (IsFused || Teams.Kind == ScheduleKind::Blocked))
    append_range(SingleTrip, *Chunks);
  if (IsFused)
    for (ForLoop *For : Inner)
      For->FusedWith = &Distribute;
  narrowIsLast(Distribute, Inner, IsFused);
  return IsFused;
}

LoopForm ScheduleLowering::run(bool Flatten) {
  for (Schedule &S : Schedules)
    if (!S.getRequest().IsDistribute)
      Fors.push_back({&S, Flatten ? matchForLoops(S, LI) : std::nullopt,
                      match(S.getRequest().First, m_Zero())});

  SmallVector<Schedule *> Fused, Kept;
  for (Schedule &S : Schedules)
    if (S.getRequest().IsDistribute)
      (planDistribute(S) ? Fused : Kept).push_back(&S);

  for (const ForLoop &For : Fors) {
    ScheduleRequest Request = For.S->getRequest();
    bool IsUnderstood = For.Nest && For.CountsFromZero;
    if (IsUnderstood &&
        (For.FusedWith || Request.IsDefault || Request.hasUnitChunk())) {
      flatten(For);
      continue;
    }
    if (IsUnderstood)
      stateIndexRange(*For.Nest->Indices.front(), *For.Nest->Next);
    Kept.push_back(For.S);
  }
  // Each team now offers all iterations, and its threads pick their own.
  for (Schedule *S : Fused) {
    ScheduleRequest Teams = S->getRequest();
    S->resolve({Teams.First, Teams.Last,
                Constant::getNullValue(Teams.First->getType()), B.getInt32(0)});
  }
  for (Schedule *S : Kept)
    S->expand();
  for (const CountedLoop &Chunks : SingleTrip)
    leaveAfterFirstTrip(Chunks);
  if (Schedules.empty())
    return LoopForm::None;
  return Kept.empty() ? LoopForm::Flat : LoopForm::Chunked;
}

LoopForm slipstream::lowerSchedules(Function &F, const KernelModel *Model,
                                    FunctionAnalysisManager &FAM,
                                    bool Flatten) {
  LoopInfo &LI = simplifyLoops(F, FAM);
  LoopForm Form = ScheduleLowering(F, Model, LI).run(Flatten);
  FAM.invalidate(F, PreservedAnalyses::none());
  return Form;
}
