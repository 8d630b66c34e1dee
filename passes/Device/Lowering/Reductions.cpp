//===- Reductions.cpp - Reductions without the runtime --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/Reductions.h"
#include "Analysis/KernelNotes.h"
#include "Device/Lowering/Building.h"
#include "Device/Lowering/Regions.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace slipstream;

static constexpr unsigned WordBits = 32, WordBytes = WordBits / 8;

/// Nothing if there are too many for shared memory.
static std::optional<uint64_t> countWords(const ReductionCall &Reduction) {
  if (Reduction.isLarge())
    return std::nullopt;
  // A piece narrower than a word still takes one.
  return divideCeil(Reduction.getSize(), WordBytes) +
         count_if(findCalls(*Reduction.getExchange(), Routine::Shuffle),
                  [](const CallInst *Piece) {
                    return Piece->getType()->isIntegerTy(WordBits);
                  });
}

ReductionLowering::ReductionLowering(IRBuilderBase &B, const GPUTarget &Target,
                                     const KernelModel *Model, CallInst &Call)
    : B(B), Target(Target), Model(Model), Call(Call),
      List(ReductionCall(Call).getList()),
      WarpSize(Target.getWarpSize(*Call.getFunction())),
      Combiner(B, Target, Model, countWords(ReductionCall(Call)),
               [this](Value *Combine, WordSource Source) {
                 exchange(Combine, std::move(Source));
               }) {}

void ReductionLowering::exchange(Value *Combine, WordSource Source) {
  Exchanges.push_back(
      {B.CreateCall(ReductionCall(Call).getExchange(),
                    ReductionCall::createExchangeArguments(B, List, Combine)),
       std::move(Source)});
}

/// clang stores the last bytes of an aggregate of odd size as a whole word,
/// past the end of its copy, and LLVM then drops the store.
static void narrowStores(CallInst &Shuffle) {
  Type *PieceTy = ShuffleCall(Shuffle).getPiece()->getType();
  for (Use &U : make_early_inc_range(Shuffle.uses()))
    if (auto *Store = dyn_cast<StoreInst>(U.getUser());
        Store && PieceTy != Shuffle.getType()) {
      U.set(IRBuilder<>(Store).CreateTrunc(&Shuffle, PieceTy));
      Store->setAlignment(Align(1));
    }
}

SmallVector<CallInst *> ReductionLowering::finish() {
  for (auto &[Exchange, Source] : Exchanges) {
    for (CallInst *Inlined : inlineCall(*Exchange)) {
      Routine Kind = classifyCall(*Inlined);
      if (Kind != Routine::Shuffle && Kind != Routine::WarpSize) {
        AddedCalls.push_back(Inlined);
        continue;
      }
      if (Kind == Routine::Shuffle)
        narrowStores(*Inlined);
      IRBuilder<> Here(Inlined);
      Inlined->replaceAllUsesWith(
          Kind == Routine::WarpSize
              ? Here.getInt32(WarpSize)
              : mapWords(Here, ShuffleCall(*Inlined).getValue(), Source));
      Inlined->eraseFromParent();
    }
  }
  return AddedCalls;
}

Value *ReductionLowering::acrossThreads(const Team &T) {
  return Combiner.acrossThreads(T);
}

void ReductionLowering::callOnRecord(Function *Helper, Value *Record) {
  AddedCalls.push_back(B.CreateCall(
      Helper, {TeamsReductionCall(Call).getBuffer(), Record, List}));
}

/// Each team fences between writing its record and counting itself, and this
/// fences after seeing the count: a release and an acquire on both GPUs.
void ReductionLowering::waitForTeams(Value *Count) {
  createDoWhile(B, [&] {
    LoadInst *Done = B.CreateLoad(B.getInt32Ty(), createReductionCounter(B));
    Done->setAtomic(AtomicOrdering::Monotonic,
                    Target.getDeviceScope(B.getContext()));
    return B.CreateICmpULT(Done, Count);
  });
  Target.createDeviceFence(B);
}

Value *ReductionLowering::publishRecord(Value *Teams) {
  TeamsReductionCall Reduction(Call);
  Value *Number = Target.createBlockId(B);
  Value *Records = B.getInt32(Model->Environment.ReductionRecords);
  Value *HasOwnRecord =
      Model->MaxTeams ? B.getTrue() : B.CreateICmpULT(Number, Records);
  createIf(B, HasOwnRecord,
           [&] { callOnRecord(Reduction.getCopyToRecord(), Number); });
  // Further teams take turns, as with the runtime. The wait ends because a GPU
  // starts blocks in the order of their numbers.
  createIf(B, B.CreateNot(HasOwnRecord), [&] {
    Value *Record = B.CreateURem(Number, Records);
    waitForTeams(B.CreateSub(Number, Record));
    callOnRecord(Reduction.getCombineIntoRecord(), Record);
  });
  Target.createDeviceFence(B);
  Value *Before = B.CreateAtomicRMW(AtomicRMWInst::Add,
                                    createReductionCounter(B), B.getInt32(1),
                                    Align(WordBytes), AtomicOrdering::Monotonic,
                                    Target.getDeviceScope(B.getContext()));
  return B.CreateICmpEQ(B.CreateAdd(Before, B.getInt32(1)), Teams, "is.last");
}

/// Each lane takes a run of neighbouring records. Unlike a strided loop, that
/// one gets unrolled, and so has several loads under way.
void ReductionLowering::gatherRecords(Value *Lane, Value *Lanes, Value *Teams) {
  TeamsReductionCall Reduction(Call);
  Value *One = B.getInt32(1);
  Value *Filled =
      createUMin(B, Teams, B.getInt32(Model->Environment.ReductionRecords));
  Value *Run = createDivideCeil(B, Filled, Lanes);
  Lanes = createDivideCeil(B, Filled, Run);
  createIf(B, B.CreateICmpULT(Lane, Lanes), [&] {
    waitForTeams(Teams);
    Value *First = B.CreateNUWMul(Lane, Run);
    callOnRecord(Reduction.getCopyFromRecord(), First);
    createFor(B, B.CreateNUWAdd(First, One),
              createUMin(B, B.CreateNUWAdd(First, Run), Filled), One,
              [&](Value *Record) {
                callOnRecord(Reduction.getCombineFromRecord(), Record);
              });
    Combiner.acrossLanes(Lane, Lanes);
  });
}

/// A leader's copies are its team's, so the lanes gather in copies of their
/// own, and hand the result back through the first record.
void ReductionLowering::gatherForLeader(Value *Lane, Value *Lanes, Value *Teams,
                                        unsigned Variables) {
  TeamsReductionCall Reduction(Call);
  Type *CopyTy = ArrayType::get(B.getInt8Ty(), Reduction.getSize());
  List = createSlot(B, ArrayType::get(B.getPtrTy(), Variables));
  for (unsigned Index : seq(Variables))
    B.CreateStore(
        createSlot(B, CopyTy, Align(PowerOf2Ceil(Reduction.getSize()))),
        B.CreateConstInBoundsGEP1_32(B.getPtrTy(), List, Index));
  gatherRecords(Lane, Lanes, Teams);
  createIf(B, B.CreateIsNull(Lane), [&] {
    callOnRecord(Reduction.getCopyToRecord(), B.getInt32(0));
    List = Reduction.getList();
    callOnRecord(Reduction.getCopyFromRecord(), B.getInt32(0));
  });
}

/// Uses one warp and no barrier, so the block's other threads can leave early,
/// and it does not matter which of them were idle in the parallel region.
Value *ReductionLowering::acrossTeams(Value *Teams, Value *Size) {
  bool HasLeader = Model->Mapping == TeamMapping::Leader;
  ReductionCall Reduction(Call);
  unsigned Variables = Reduction.isLarge() ? 0 : Reduction.countVariables();
  noteLastTeamFinishes(*Call.getFunction());
  if (HasLeader)
    markRegionStart(B);
  Value *Thread = Target.createThreadId(B);
  Value *Lanes = HasLeader && !Variables
                     ? B.getInt32(1)
                     : createUMin(B, Size, B.getInt32(WarpSize));
  Value *IsLast = createSlot(B, B.getInt32Ty());
  B.CreateStore(B.getInt32(0), IsLast);
  auto LoadIsLast = [&] { return B.CreateLoad(B.getInt32Ty(), IsLast); };

  createIf(B, B.CreateICmpULT(Thread, Lanes), [&] {
    createIf(B, B.CreateIsNull(Thread), [&] {
      B.CreateStore(B.CreateZExt(publishRecord(Teams), B.getInt32Ty()), IsLast);
    });
    Value *TeamIsLast =
        Target.createShuffle(B, LoadIsLast(), B.getInt32(0), Lanes);
    createIf(B, B.CreateIsNotNull(TeamIsLast), [&] {
      if (HasLeader && Variables)
        gatherForLeader(Thread, Lanes, Teams, Variables);
      else
        gatherRecords(Thread, Lanes, Teams);
    });
  });
  // What is left of the kernel is the leader's alone.
  if (HasLeader)
    createReturnIf(B, B.CreateIsNotNull(Thread));
  return B.CreateIsNotNull(LoadIsLast());
}
