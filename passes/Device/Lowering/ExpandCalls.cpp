//===- ExpandCalls.cpp - Runtime calls as plain code ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/ExpandCalls.h"
#include "Device/Lowering/ArrayReductions.h"
#include "Device/Lowering/Barriers.h"
#include "Device/Lowering/Building.h"
#include "Device/Lowering/Dispatch.h"
#include "Device/Lowering/IdleThreads.h"
#include "Device/Lowering/LatestAssignment.h"
#include "Device/Lowering/League.h"
#include "Device/Lowering/Reductions.h"
#include "Device/Lowering/Regions.h"
#include "Device/Lowering/Schedule.h"
#include "Device/Lowering/TeamLocals.h"
#include "OpenMP/FlangBarriers.h"
#include "OpenMP/FlangLocals.h"
#include "OpenMP/Runtime.h"
#include "Support/HelperBuilder.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;

namespace {
class CallExpander {
public:
  /// \p Model is null unless \p F is a kernel.
  CallExpander(Function &F, const KernelModel *Model, ExpansionContext &Context)
      : F(F), Model(Model), Context(Context), Target(Context.Target),
        Grid(Target, Model),
        B(F.getContext(), InstSimplifyFolder(F.getDataLayout())) {}

  void run(const Team &Initial);

private:
  void prepare(Function &Used);
  void visitCall(CallInst &Call, const Team &T);
  bool shouldInline(const CallInst &Call, Function &Callee,
                    const RuntimeUse &Use, const Team &T);
  void emptyIfDead(Function &Unused);
  bool hasLeader() const {
    return Model && Model->Mapping == TeamMapping::Leader;
  }

  /// Returns the call's value, or null if it has none.
  Value *expand(CallInst &Call, Routine Kind, const Team &T);
  Value *expandLevelQuery(const LevelQueryCall &Query, Routine Kind,
                          const Team &T);
  void expandBarrier(const Team &T);
  void expandParallel(const ParallelCall &Parallel, const Team &T);
  CallInst *createRegionCall(const ParallelCall &Parallel, const Team &T);
  void expandStaticInit(const StaticInitCall &Init, bool IsDistribute,
                        const Team &T);
  void expandCallbackLoop(const CallInst &Call, const Team &T);
  void expandDispatchInit(const DispatchInitCall &Init, const Team &T);

  Value *expandReduction(CallInst &Call, Routine Kind, const Team &T);

  Function &F;
  const KernelModel *Model;
  ExpansionContext &Context;
  const GPUTarget &Target;
  const League Grid;
  IRBuilder<InstSimplifyFolder> B;
  /// Instructions of small helpers that sequential code may still take in.
  unsigned InlineBudget = 2000;
  SmallVector<std::pair<CallInst *, Team>> Worklist;
  /// Of the outermost regions.
  SmallVector<Value *> Captures;
  /// The calls of flang's loop bodies, and of regions that share its stack.
  SmallPtrSet<const CallInst *, 4> Callbacks;
  DispatchExpander Dispatch{B};
};
} // namespace

/// Comes before \p Used is expanded, inlined or copied.
void CallExpander::prepare(Function &Used) {
  if (!Context.Prepared.insert(&Used).second)
    return;
  settleBarriers(Used);
  // flang's combiners have no subprogram, but the locations of another
  // function.
  if (!Used.getSubprogram())
    stripDebugInfo(Used);
  // Clean-up and inlining deal only with those of the entry block.
  for (AllocaInst *Slot : findLateAllocas(Used))
    Slot->moveBefore(Used.getEntryBlock(), Used.getEntryBlock().begin());
}

void CallExpander::run(const Team &Initial) {
  prepare(F);
  if (Model && Model->SharesStack)
    holdTeamAllocas(F.getEntryBlock());
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      Worklist.push_back({Call, Initial});
  // Last call first, so that each still sees the calls that feed it.
  while (!Worklist.empty()) {
    auto [Call, T] = Worklist.pop_back_val();
    visitCall(*Call, T);
  }
  // The model has left this much of shared memory free.
  uint64_t Room = 4096;
  if (hasLeader() && !Model->SharesStack)
    adoptCapturedAllocas(Captures, {}, [&](uint64_t Size) {
      bool Fits = Size <= Room;
      Room -= Fits ? Size : 0;
      return Fits;
    });
}

static bool isInOutline(const RuntimeUse &Use, const Team &T) {
  return match(T.Level, m_Zero()) && Use.hasAny(KernelModel::OutlineFeatures);
}

void CallExpander::visitCall(CallInst &Call, const Team &T) {
  ensureLocation(Call);
  Routine Kind = classifyCall(Call);
  if (isStateless(Kind) || deferArrayReduction(Call, Model, T, Context.Uses))
    return;
  if (Kind != Routine::None) {
    B.SetInsertPoint(&Call);
    if (Value *Result = expand(Call, Kind, T))
      Call.replaceAllUsesWith(Result);
    SmallVector<Value *> Arguments(Call.args());
    Call.eraseFromParent();
    for (Value *Argument : Arguments)
      if (auto *Callback = dyn_cast<Function>(Argument))
        emptyIfDead(*Callback);
    return;
  }

  Function *Callee = getDirectCallee(Call);
  auto Use = Context.Uses.find(Callee);
  if (Use == Context.Uses.end())
    return;
  // clang counts an `ordered simd` among the accesses that need no order.
  if (isOrderedRegion(*Callee))
    Call.setMetadata(LLVMContext::MD_access_group, nullptr);
  prepare(*Callee);
  if (shouldInline(Call, *Callee, Use->second, T)) {
    // Inlining puts the callee's allocas first.
    BasicBlock &Entry = F.getEntryBlock();
    Instruction *Anchor = nullptr;
    if (Model && Model->SharesStack && isInOutline(Use->second, T))
      Anchor = IRBuilder<>(&Entry.front()).CreateAlloca(B.getInt8Ty());
    for (CallInst *Inlined : inlineCall(Call))
      Worklist.push_back({Inlined, T});
    if (Anchor)
      holdTeamAllocas({Entry.begin(), Anchor->getIterator()});
    emptyIfDead(*Callee);
  } else if (Use->second.hasAny(RuntimeUse::State)) {
    // flang describes a procedure as if one thread ran it alone.
    if (Use->second.hasAny(RuntimeUse::Barrier)) {
      Callee->setConvergent();
      dropNoAliasIfWritten(*Callee);
    }
    Context.Clones.redirect(Call, *Callee, T);
  }
}

bool CallExpander::shouldInline(const CallInst &Call, Function &Callee,
                                const RuntimeUse &Use, const Team &T) {
  bool IsCallback = Callbacks.erase(&Call);
  if (isInOutline(Use, T) || Use.hasAny(RuntimeUse::Teams))
    return true;
  if (IsCallback)
    return isInlineViable(Callee).isSuccess();
  if (!Model || !Call.getCalledFunction())
    return false;
  bool Pays;
  if (match(T.Level, m_One())) {
    // A region, or under -g the function inside it, holds the loop to flatten,
    // and shows what becomes of the team's locals.
    Pays = Callee.hasLocalLinkage() && Callee.hasOneUse() &&
           (Use.hasAny(RuntimeUse::Worksharing) || !Call.isNoInline()) &&
           (Use.hasAny(RuntimeUse::State) || hasLeader());
  } else {
    // The leader would have to make the call alone, between two barriers.
    Pays = match(T.Level, m_Zero()) && hasLeader() && !Call.isNoInline() &&
           (!Use.LargestLocal || AllocSharedCall(*Use.LargestLocal).getSize() <=
                                     MaxReplicatedSize) &&
           Callee.getInstructionCount() <= InlineBudget;
    if (Pays)
      InlineBudget -= Callee.getInstructionCount();
  }
  return Pays && isInlineViable(Callee).isSuccess();
}

/// What \p Unused calls may then have a single use again.
void CallExpander::emptyIfDead(Function &Unused) {
  if (Unused.hasLocalLinkage() && Unused.use_empty() && !Unused.empty()) {
    Unused.dropAllReferences();
    Context.Emptied.push_back(&Unused);
  }
}

Value *CallExpander::expand(CallInst &Call, Routine Kind, const Team &T) {
  auto IsThread = [&](Value *Number) {
    return B.CreateZExt(B.CreateICmpEQ(T.createThreadNum(B), Number),
                        B.getInt32Ty());
  };
  switch (Kind) {
  case Routine::KernelInit:
    return B.CreateSelect(Grid.createRunsKernel(B),
                          B.getInt32(KernelInitCall::UserCodeThread),
                          B.getInt32(0));
  case Routine::KernelDeinit:
  case Routine::DistributeEnd:
  case Routine::EndConstruct:
  case Routine::FreeShared:
    return nullptr;
  case Routine::Parallel:
    expandParallel(ParallelCall(Call), T);
    return nullptr;
  case Routine::DistributeInit:
  case Routine::ForInit:
    expandStaticInit(StaticInitCall(Call), Kind == Routine::DistributeInit, T);
    return nullptr;
  case Routine::CallbackLoop:
    expandCallbackLoop(Call, T);
    return nullptr;
  case Routine::DispatchInit:
    expandDispatchInit(DispatchInitCall(Call), T);
    return nullptr;
  case Routine::DispatchNext:
    return Dispatch.expandNext(DispatchNextCall(Call));
  case Routine::ThreadsReduction:
  case Routine::TeamsReduction:
    return expandReduction(Call, Kind, T);
  case Routine::ReductionBuffer:
    return createReductionBuffer(B);
  case Routine::Barrier:
    // Under `distribute parallel for` each thread has an original of its own.
    if (!Model || !Model->HasDistribute || hasLeader())
      for (const ConditionalLastValue &Variable :
           findConditionalLastValues(Call))
        copyOutLatestAssignment(B, Target, Model, T, Variable);
    expandBarrier(T);
    return nullptr;
  case Routine::Flush:
    Target.createDeviceFence(B);
    return nullptr;
  case Routine::FirstThread:
    return IsThread(B.getInt32(0));
  case Routine::Masked:
    return IsThread(MaskedCall(Call).getFilter());
  case Routine::AllocShared: {
    AllocSharedCall Alloc(Call);
    if (Alloc.isUnused())
      return PoisonValue::get(Call.getType());
    if (hasLeader() && match(T.Level, m_Zero()))
      return createTeamLocal(B, *Alloc.getSize(), Alloc.getAlign());
    return createSlot(B, ArrayType::get(B.getInt8Ty(), *Alloc.getSize()),
                      Alloc.getAlign());
  }
  case Routine::GlobalThreadId:
  case Routine::ThreadNum:
    return T.createThreadNum(B);
  case Routine::NumThreads:
    return T.createSize(B);
  case Routine::BlockSize:
  case Routine::ThreadLimit:
    return Target.createBlockSize(B);
  case Routine::TeamNum:
    return Target.createBlockId(B);
  case Routine::NumTeams:
    return Grid.createBlockCount(B);
  case Routine::Level:
    return T.Level;
  case Routine::ActiveLevel:
    return B.CreateZExt(B.CreateICmpUGT(T.OuterSize, B.getInt32(1)),
                        B.getInt32Ty());
  case Routine::AncestorThreadNum:
  case Routine::TeamSize:
    return expandLevelQuery(LevelQueryCall(Call), Kind, T);
  case Routine::None:
  case Routine::Stateless:
  case Routine::Unsupported:
  case Routine::Shuffle:
  case Routine::WarpSize:
    break;
  }
  report_fatal_error("slipstream: cannot expand a call to " +
                     Call.getCalledOperand()->getName());
}

Value *CallExpander::expandLevelQuery(const LevelQueryCall &Query, Routine Kind,
                                      const Team &T) {
  Value *Level = Query.getLevel();
  Value *Answer = Kind == Routine::TeamSize ? T.createSize(B, Level)
                                            : T.createThreadNum(B, Level);
  return B.CreateSelect(B.CreateICmpULE(Level, T.Level), Answer,
                        ConstantInt::getSigned(B.getInt32Ty(), -1));
}

void CallExpander::expandBarrier(const Team &T) {
  if (match(T.Level, m_Zero()))
    return;
  guardBy(B, B.CreateICmpEQ(T.Level, B.getInt32(1)));
  createTeamBarrier(B, Target, Model, T.OuterSize);
}

CallInst *CallExpander::createRegionCall(const ParallelCall &Parallel,
                                         const Team &T) {
  Function *Region = Parallel.getRegion();
  prepare(*Region);
  SmallVector<Value *> Arguments;
  for (const Argument &Parameter : Region->args()) {
    Value *Pointer;
    if (Parameter.getArgNo() < ParallelCall::FirstCapture) {
      Pointer = createSlot(B, B.getInt32Ty());
      B.CreateStore(T.createThreadNum(B), Pointer);
    } else {
      Pointer = B.CreateLoad(
          B.getPtrTy(), B.CreateConstInBoundsGEP1_64(
                            B.getPtrTy(), Parallel.getCaptures(),
                            Parameter.getArgNo() - ParallelCall::FirstCapture));
    }
    Arguments.push_back(B.CreatePointerCast(Pointer, Parameter.getType()));
  }
  CallInst *Call = B.CreateCall(Region, Arguments);
  Call->setCallingConv(Region->getCallingConv());
  return Call;
}

void CallExpander::expandParallel(const ParallelCall &Parallel, const Team &T) {
  if (!match(T.Level, m_Zero())) {
    Team Nested = T.createNested(B);
    Worklist.push_back({createRegionCall(Parallel, Nested), Nested});
    return;
  }

  Value *Thread = Target.createThreadId(B);
  Value *Size = Target.createBlockSize(B);
  if (Value *Wanted = Parallel.getNumThreadsClause()) {
    // A number below 1 wraps, and so counts as no clause.
    Value *Fits = B.CreateICmpULT(B.CreateSub(Wanted, B.getInt32(1)), Size);
    Size = B.CreateSelect(Fits, Wanted, Size, "team.size");
  }
  if (Value *Condition = Parallel.getIfClause())
    Size = B.CreateSelect(B.CreateIsNotNull(Condition), Size, B.getInt32(1),
                          "team.size");

  Captures.push_back(Parallel.getCaptures());
  RuntimeUse Use = Context.Uses.lookup(Parallel.getRegion());
  // Around flang's combined construct there is nothing to order.
  if (hasLeader() || !Use.hasAny(RuntimeUse::Teams)) {
    markRegionStart(B);
    markRegionEnd(B);
  }
  if (Parallel.mayLeaveThreadsIdle(Model->Environment.MaxBlockSize)) {
    if (Model->IdleThreadsWait && Use.hasAny(RuntimeUse::Barrier))
      guardRegionWithBarriers(B, Target, Size,
                              !Use.hasAny(RuntimeUse::Synchronization));
    else
      guardBy(B, B.CreateICmpULT(Thread, Size, "in.team"));
  }
  Team Inner = {B.getInt32(1), Thread, Size};
  // Queued, so that the runtime call is gone and the region has one use left.
  Worklist.push_back({createRegionCall(Parallel, Inner), Inner});
  if (Model->SharesStack)
    Callbacks.insert(Worklist.back().first);
}

void CallExpander::expandStaticInit(const StaticInitCall &Init,
                                    bool IsDistribute, const Team &T) {
  Type *Ty = Init.getChunk()->getType();
  ScheduleRequest Request;
  Request.Kind = Init.getKind();
  Request.IsSigned = Init.isSigned();
  Request.IsDistribute = IsDistribute;
  Request.IsDefault = IsDistribute && Init.hasDefaultChunk();
  Request.First = B.CreateLoad(Ty, Init.getLowerSlot());
  Request.Last = B.CreateLoad(Ty, Init.getUpperSlot());
  Request.Chunk = Init.getChunk();
  Request.Member =
      IsDistribute ? Target.createBlockId(B) : T.createThreadNum(B);
  Request.Members = IsDistribute ? Grid.createBlockCount(B) : T.createSize(B);
  // With no region to share a chunk, as in `distribute simd`, teams take single
  // iterations like the threads of a `for`.
  if (Request.IsDistribute && Request.IsDefault &&
      (Model->IsMislabelled ||
       !Context.Uses.lookup(&F).hasAny(RuntimeUse::Parallel))) {
    Request.IsDistribute = Request.IsDefault = false;
    Request.Chunk = ConstantInt::get(Ty, 1);
  }
  if (IsDistribute && Model->HasFreeLeague)
    Grid.dealInTurn(B, Request);

  Share S = Schedule::create(B, Request);
  B.CreateStore(S.Lower, Init.getLowerSlot());
  B.CreateStore(S.Upper, Init.getUpperSlot());
  B.CreateStore(S.Stride, Init.getStrideSlot());
  B.CreateStore(S.IsLast, Init.getIsLastSlot());
}

/// Writes the loop that clang would, which the later steps know.
void CallExpander::expandCallbackLoop(const CallInst &Call, const Team &T) {
  CallbackLoopCall Loop(Call);
  Value *Count = Loop.getTripCount();
  bool Waits = lacksBarrier(Call);
  Type *Ty = Count->getType();
  ScheduleRequest Request;
  Request.Kind = ScheduleKind::Chunked;
  Request.First = ConstantInt::get(Ty, 0);
  Request.Chunk = ConstantInt::get(Ty, 1);
  Request.Last = B.CreateSub(Count, Request.Chunk);
  if (!Loop.spansThreads()) {
    Request.Member = Target.createBlockId(B);
    Request.Members = Grid.createBlockCount(B);
    if (Model->HasFreeLeague)
      Grid.dealInTurn(B, Request);
  } else {
    Request.Member = T.createThreadNum(B);
    Request.Members = T.createSize(B);
    if (Loop.spansTeams()) {
      Value *Block = Target.createBlockId(B);
      Request.spreadOverGrid(B, Block, Grid.createBlockCount(B),
                             Model->Environment.MaxBlockSize);
    }
  }
  Share S = Schedule::create(B, Request);

  Value *Counter = createSlot(B, Ty), *Index = nullptr;
  B.CreateStore(S.Lower, Counter);
  createWhile(
      B,
      [&] { return B.CreateICmpULT(Index = B.CreateLoad(Ty, Counter), Count); },
      [&] {
        CallInst *Body =
            B.CreateCall(Loop.getBody(), {Index, Loop.getContext()});
        Body->setCallingConv(Loop.getBody()->getCallingConv());
        Callbacks.insert(Body);
        Worklist.push_back({Body, T});
        B.CreateStore(B.CreateAdd(Index, S.Stride), Counter);
      });
  if (Waits)
    expandBarrier(T);
}

void CallExpander::expandDispatchInit(const DispatchInitCall &Init,
                                      const Team &T) {
  Value *Thread = T.createThreadNum(B);
  Dispatch.expandInit(Init, Thread, T.createSize(B));
}

Value *CallExpander::expandReduction(CallInst &Call, Routine Kind,
                                     const Team &T) {
  ReductionLowering Lowering(B, Target, Model, Call);
  Value *HasResult;
  if (Kind == Routine::ThreadsReduction) {
    HasResult = Lowering.acrossThreads(T);
  } else {
    Value *Size =
        match(T.Level, m_Zero()) ? Grid.createRunningThreads(B) : T.OuterSize;
    if (Model->Mapping == TeamMapping::ThreadPerTeam)
      Lowering.acrossThreads({B.getInt32(1), Target.createThreadId(B), Size});
    HasResult = Lowering.acrossTeams(Grid.createBlockCount(B), Size);
  }
  HasResult = B.CreateZExt(HasResult, Call.getType());
  // Several threads call a leader's helpers, each with locals of its own.
  Team Callers =
      hasLeader() && match(T.Level, m_Zero()) ? T.createNested(B) : T;
  for (CallInst *Helper : Lowering.finish())
    Worklist.push_back({Helper, Callers});
  return HasResult;
}

void slipstream::expandKernel(const KernelModel &Model,
                              ExpansionContext &Context) {
  IRBuilder<> B(Model.Kernel->getContext());
  CallExpander(*Model.Kernel, &Model, Context).run(Team::getSequential(B));
}

void slipstream::expandClone(Function &Clone, ExpansionContext &Context) {
  CallExpander(Clone, nullptr, Context).run(TeamPassingClones::getTeam(Clone));
}
