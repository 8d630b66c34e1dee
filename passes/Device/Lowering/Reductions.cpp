//===- Reductions.cpp - Reductions without the runtime --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/Reductions.h"
#include "Device/Lowering/Barriers.h"
#include "Device/Lowering/Building.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace slipstream;

static constexpr unsigned WordBits = 32, WordBytes = WordBits / 8;

ReductionLowering::ReductionLowering(IRBuilderBase &B, const GPUTarget &Target,
                                     const KernelModel *Model, CallInst &Call)
    : B(B), Target(Target), Model(Model), Call(Call),
      WarpSize(Target.getWarpSize(*Call.getFunction())) {}

void ReductionLowering::exchange(Value *Combine, WordSource Source) {
  ReductionCall Reduction(Call);
  Exchanges.push_back(
      {B.CreateCall(Reduction.getExchange(),
                    Reduction.createExchangeArguments(B, Combine)),
       std::move(Source)});
}

/// Passes \p Piece, an i32 or i64, through \p Source a word at a time.
static Value *mapWords(IRBuilderBase &B, Value *Piece,
                       function_ref<Value *(IRBuilderBase &, Value *)> Source) {
  unsigned Words = Piece->getType()->getIntegerBitWidth() / WordBits;
  Value *Vector =
      B.CreateBitCast(Piece, FixedVectorType::get(B.getInt32Ty(), Words));
  for (unsigned Index : seq(Words)) {
    // A struct's padding may be undefined, and must not spoil its neighbours.
    Value *Word = B.CreateFreeze(B.CreateExtractElement(Vector, Index));
    Vector = B.CreateInsertElement(Vector, Source(B, Word), Index);
  }
  return B.CreateBitCast(Vector, Piece->getType());
}

/// clang stores the last bytes of an aggregate of odd size as a whole word,
/// past the end of its copy, and LLVM then drops the store.
static void narrowStores(CallInst &Shuffle) {
  Type *PieceTy = ShuffleCall(Shuffle).getPieceType();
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

void ReductionLowering::acrossLanes(Value *Lane, Value *Lanes) {
  createFor(B, B.getInt32(1), B.getInt32(Log2_32(WarpSize) + 1), B.getInt32(1),
            [&](Value *Round) {
              Value *Other = B.CreateNUWAdd(
                  Lane, B.CreateLShr(B.getInt32(WarpSize), Round));
              exchange(B.CreateICmpULT(Other, Lanes),
                       [this, Other, Lanes](IRBuilderBase &B, Value *Word) {
                         return Target.createShuffle(B, Word, Other, Lanes);
                       });
            });
}

unsigned ReductionLowering::getMaxWarps() const {
  return divideCeil(
      (Model ? Model->Environment : KernelEnvironment()).MaxBlockSize,
      WarpSize);
}

Value *ReductionLowering::getWarpBuffer() {
  ReductionCall Reduction(Call);
  // A piece narrower than a word still takes one.
  uint64_t Words =
      divideCeil(Reduction.getSize(), WordBytes) +
      count_if(instructions(*Reduction.getExchange()), [](Instruction &I) {
        auto *Piece = dyn_cast<CallInst>(&I);
        return Piece && classifyCall(*Piece) == Routine::Shuffle &&
               Piece->getType()->isIntegerTy(WordBits);
      });
  if (Reduction.isLarge())
    Words = 2;
  // Reductions of about one size share a buffer, which bounds the total. Those
  // of a kernel do not expect a helper to have used theirs.
  auto *Ty =
      ArrayType::get(B.getInt32Ty(), PowerOf2Ceil(Words * getMaxWarps()));
  StringRef Owner = Model ? Model->Kernel->getName() : "slipstream";
  std::string Name = (Owner + "_partials_" + Twine(Ty->getNumElements())).str();
  Module &M = *Call.getModule();
  if (GlobalVariable *Existing = M.getNamedGlobal(Name))
    return Existing;
  return createSharedVariable(M, Ty, Name);
}

std::function<Value *(IRBuilderBase &)>
ReductionLowering::walkWords(Value *Buffer, Value *Warp) {
  Value *Cursor = createSlot(B, B.getInt32Ty());
  B.CreateStore(Warp, Cursor);
  return [Buffer, Cursor, Step = getMaxWarps()](IRBuilderBase &B) {
    Value *Index = B.CreateLoad(B.getInt32Ty(), Cursor);
    B.CreateStore(B.CreateNSWAdd(Index, B.getInt32(Step)), Cursor);
    return B.CreateInBoundsGEP(B.getInt32Ty(), Buffer, Index);
  };
}

/// The halves of \p Buffer take turns, so a word costs one barrier.
void ReductionLowering::acrossWarpsByWords(Value *Buffer, Value *Thread,
                                           Value *Size) {
  Value *Width = B.getInt32(WarpSize), *Warp = B.CreateUDiv(Thread, Width);
  Value *IsFirstLane = B.CreateIsNull(B.CreateURem(Thread, Width));
  Value *HalfSlot = createSlot(B, B.getInt32Ty());
  Value *HoldersSlot = createSlot(B, B.getInt32Ty());
  B.CreateStore(B.getInt32(0), HalfSlot);
  B.CreateStore(createDivideCeil(B, Size, Width), HoldersSlot);
  createDoWhile(B, [&] {
    Value *Holders = B.CreateLoad(B.getInt32Ty(), HoldersSlot);
    Value *Distance = createDivideCeil(B, Holders, B.getInt32(2));
    Value *Other = B.CreateAdd(Warp, Distance);
    Value *HasOther = B.CreateICmpULT(Other, Holders);
    Other = B.CreateSelect(HasOther, Other, Warp);
    exchange(
        B.CreateAnd(IsFirstLane, HasOther), [=](IRBuilderBase &B, Value *Word) {
          Type *Ty = B.getInt32Ty();
          Value *Half = B.CreateLoad(Ty, HalfSlot);
          B.CreateStore(B.CreateXor(Half, getMaxWarps()), HalfSlot);
          Value *Words = B.CreateInBoundsGEP(Ty, Buffer, Half);
          createIf(B, IsFirstLane, [&] {
            B.CreateStore(Word, B.CreateInBoundsGEP(Ty, Words, Warp));
          });
          Target.createBarrier(B, /*Aligned=*/Model && !Model->HasIdleThreads);
          return B.CreateLoad(Ty, B.CreateInBoundsGEP(Ty, Words, Other));
        });
    B.CreateStore(Distance, HoldersSlot);
    return B.CreateICmpUGT(Distance, B.getInt32(1));
  });
}

void ReductionLowering::acrossWarps(Value *Thread, Value *Size) {
  Value *Buffer = getWarpBuffer();
  // The first thread may still be reading the results of an earlier reduction.
  if (Model)
    proposeBarrier(B, Buffer);
  else
    Target.createBarrier(B, /*Aligned=*/false);
  if (ReductionCall(Call).isLarge())
    return acrossWarpsByWords(Buffer, Thread, Size);

  Value *Width = B.getInt32(WarpSize);
  createIf(B, B.CreateIsNull(B.CreateURem(Thread, Width)), [&] {
    exchange(B.getFalse(),
             [Next = walkWords(Buffer, B.CreateUDiv(Thread, Width))](
                 IRBuilderBase &B, Value *Word) {
               B.CreateStore(Word, Next(B));
               return Word;
             });
  });
  Target.createBarrier(B, /*Aligned=*/Model && !Model->HasIdleThreads);
  createIf(B, B.CreateIsNull(Thread), [&] {
    Value *Warps = createUMin(B, createDivideCeil(B, Size, Width),
                              B.getInt32(getMaxWarps()));
    createFor(B, B.getInt32(1), Warps, B.getInt32(1), [&](Value *Warp) {
      exchange(B.getTrue(),
               [Next = walkWords(Buffer, Warp)](IRBuilderBase &B, Value *) {
                 return B.CreateLoad(B.getInt32Ty(), Next(B));
               });
    });
  });
}

Value *ReductionLowering::acrossThreads(const Team &T) {
  Value *Thread = T.createThreadNum(B), *Size = T.createSize(B);
  Value *Width = B.getInt32(WarpSize);
  // The only thread of a nested team may be any lane, and must not shuffle.
  createIf(B, B.CreateICmpEQ(T.Level, B.getInt32(1)), [&] {
    Value *Lane = B.CreateURem(Thread, Width, "lane");
    Value *FromWarpStart = B.CreateSub(Size, B.CreateSub(Thread, Lane));
    acrossLanes(Lane, createUMin(B, FromWarpStart, Width));
    if (getMaxWarps() > 1)
      createIf(B, B.CreateICmpUGT(Size, Width),
               [&] { acrossWarps(Thread, Size); });
  });
  return B.CreateIsNull(Thread);
}

void ReductionLowering::callOnRecord(Function *Helper, Value *Record) {
  TeamsReductionCall Reduction(Call);
  AddedCalls.push_back(B.CreateCall(
      Helper, {Reduction.getBuffer(), Record, Reduction.getList()}));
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
    acrossLanes(Lane, Lanes);
  });
}

/// Uses one warp and no barrier, so the block's other threads can leave early,
/// and it does not matter which of them were idle in the parallel region.
Value *ReductionLowering::acrossTeams(Value *Teams, Value *Size) {
  Value *Thread = Target.createThreadId(B);
  Value *Lanes = createUMin(B, Size, B.getInt32(WarpSize));
  Value *IsLast = createSlot(B, B.getInt32Ty());
  B.CreateStore(B.getInt32(0), IsLast);
  auto LoadIsLast = [&] { return B.CreateLoad(B.getInt32Ty(), IsLast); };

  createIf(B, B.CreateICmpULT(Thread, Lanes), [&] {
    createIf(B, B.CreateIsNull(Thread), [&] {
      B.CreateStore(B.CreateZExt(publishRecord(Teams), B.getInt32Ty()), IsLast);
    });
    Value *TeamIsLast =
        Target.createShuffle(B, LoadIsLast(), B.getInt32(0), Lanes);
    createIf(B, B.CreateIsNotNull(TeamIsLast),
             [&] { gatherRecords(Thread, Lanes, Teams); });
  });
  return B.CreateIsNotNull(LoadIsLast());
}
