//===- TeamCombiner.cpp - Combine a value of each thread ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/TeamCombiner.h"
#include "Device/Lowering/Barriers.h"
#include "Device/Lowering/Building.h"
#include "Device/Lowering/IdleThreads.h"

using namespace llvm;
using namespace slipstream;

Value *slipstream::mapWords(IRBuilderBase &B, Value *Piece,
                            const WordSource &Source) {
  unsigned Words = Piece->getType()->getIntegerBitWidth() / 32;
  Value *Vector =
      B.CreateBitCast(Piece, FixedVectorType::get(B.getInt32Ty(), Words));
  for (unsigned Index : seq(Words)) {
    // A struct's padding may be undefined, and must not spoil its neighbours.
    Value *Word = B.CreateFreeze(B.CreateExtractElement(Vector, Index));
    Vector = B.CreateInsertElement(Vector, Source(B, Word), Index);
  }
  return B.CreateBitCast(Vector, Piece->getType());
}

TeamCombiner::TeamCombiner(IRBuilderBase &B, const GPUTarget &Target,
                           const KernelModel *Model,
                           std::optional<uint64_t> Words, Exchange DoExchange)
    : B(B), Target(Target), Model(Model), Words(Words),
      DoExchange(std::move(DoExchange)),
      WarpSize(Target.getWarpSize(*B.GetInsertBlock()->getParent())) {}

void TeamCombiner::forDistances(function_ref<void(Value *)> Body) {
  createFor(
      B, B.getInt32(1), B.getInt32(Log2_32(WarpSize) + 1), B.getInt32(1),
      [&](Value *Round) { Body(B.CreateLShr(B.getInt32(WarpSize), Round)); });
}

void TeamCombiner::acrossLanes(Value *Lane, Value *Lanes) {
  forDistances([&](Value *Distance) {
    Value *Other = B.CreateNUWAdd(Lane, Distance);
    DoExchange(B.CreateICmpULT(Other, Lanes),
               [&Target = Target, Other, Lanes](IRBuilderBase &B, Value *Word) {
                 return Target.createShuffle(B, Word, Other, Lanes);
               });
  });
}

/// The first lane ends up with the same bits as from acrossLanes, but no lane
/// has to test whether it has a partner.
void TeamCombiner::acrossFullWarp() {
  forDistances([&](Value *Distance) {
    DoExchange(B.getTrue(),
               [&Target = Target, Distance](IRBuilderBase &B, Value *Word) {
                 return Target.createSwap(B, Word, Distance);
               });
  });
}

unsigned TeamCombiner::getMaxWarps() const {
  return divideCeil(
      (Model ? Model->Environment : KernelEnvironment()).MaxBlockSize,
      WarpSize);
}

Value *TeamCombiner::getWarpBuffer() {
  // Reductions of about one size share a buffer, which bounds the total. Those
  // of a kernel do not expect a helper to have used theirs.
  auto *Ty = ArrayType::get(B.getInt32Ty(),
                            PowerOf2Ceil(Words.value_or(2) * getMaxWarps()));
  StringRef Owner = Model ? Model->Kernel->getName() : "slipstream";
  std::string Name = (Owner + "_partials_" + Twine(Ty->getNumElements())).str();
  Module &M = *B.GetInsertBlock()->getModule();
  if (GlobalVariable *Existing = M.getNamedGlobal(Name))
    return Existing;
  return createSharedVariable(M, Ty, Name);
}

std::function<Value *(IRBuilderBase &)> TeamCombiner::walkWords(Value *Buffer,
                                                                Value *Warp) {
  Value *Cursor = createSlot(B, B.getInt32Ty());
  B.CreateStore(Warp, Cursor);
  return [Buffer, Cursor, Step = getMaxWarps()](IRBuilderBase &B) {
    Value *Index = B.CreateLoad(B.getInt32Ty(), Cursor);
    B.CreateStore(B.CreateNSWAdd(Index, B.getInt32(Step)), Cursor);
    return B.CreateInBoundsGEP(B.getInt32Ty(), Buffer, Index);
  };
}

/// The halves of \p Buffer take turns, so a word costs one barrier.
void TeamCombiner::acrossWarpsByWords(Value *Buffer, Value *Thread,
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
    DoExchange(B.CreateAnd(IsFirstLane, HasOther),
               [=, this](IRBuilderBase &B, Value *Word) {
                 Type *Ty = B.getInt32Ty();
                 Value *Half = B.CreateLoad(Ty, HalfSlot);
                 B.CreateStore(B.CreateXor(Half, getMaxWarps()), HalfSlot);
                 Value *Words = B.CreateInBoundsGEP(Ty, Buffer, Half);
                 createIf(B, IsFirstLane, [&] {
                   B.CreateStore(Word, B.CreateInBoundsGEP(Ty, Words, Warp));
                 });
                 createTeamBarrier(B, Target, Model, Size);
                 return B.CreateLoad(Ty, B.CreateInBoundsGEP(Ty, Words, Other));
               });
    B.CreateStore(Distance, HoldersSlot);
    return B.CreateICmpUGT(Distance, B.getInt32(1));
  });
}

void TeamCombiner::acrossWarps(Value *Thread, Value *Size) {
  Value *Buffer = getWarpBuffer();
  // The first thread may still be reading the results of an earlier reduction.
  if (Model && !Model->IdleThreadsWait)
    proposeBarrier(B, Buffer);
  else
    createTeamBarrier(B, Target, Model, Size);
  if (!Words)
    return acrossWarpsByWords(Buffer, Thread, Size);

  Value *Width = B.getInt32(WarpSize);
  createIf(B, B.CreateIsNull(B.CreateURem(Thread, Width)), [&] {
    DoExchange(B.getFalse(),
               [Next = walkWords(Buffer, B.CreateUDiv(Thread, Width))](
                   IRBuilderBase &B, Value *Word) {
                 B.CreateStore(Word, Next(B));
                 return Word;
               });
  });
  createTeamBarrier(B, Target, Model, Size);
  createIf(B, B.CreateIsNull(Thread), [&] {
    Value *Warps = createUMin(B, createDivideCeil(B, Size, Width),
                              B.getInt32(getMaxWarps()));
    createFor(B, B.getInt32(1), Warps, B.getInt32(1), [&](Value *Warp) {
      DoExchange(B.getTrue(),
                 [Next = walkWords(Buffer, Warp)](IRBuilderBase &B, Value *) {
                   return B.CreateLoad(B.getInt32Ty(), Next(B));
                 });
    });
  });
}

Value *TeamCombiner::acrossThreads(const Team &T) {
  Value *Thread = T.createThreadNum(B), *Size = T.createSize(B);
  Value *Width = B.getInt32(WarpSize);
  // The only thread of a nested team may be any lane, and must not shuffle.
  createIf(B, B.CreateICmpEQ(T.Level, B.getInt32(1)), [&] {
    auto AcrossAnyWarp = [&] {
      Value *Lane = B.CreateURem(Thread, Width, "lane");
      Value *FromWarpStart = B.CreateSub(Size, B.CreateSub(Thread, Lane));
      acrossLanes(Lane, createUMin(B, FromWarpStart, Width));
    };
    // Large copies are not worth a second piece of code.
    if (Words)
      createIfElse(B, B.CreateIsNotNull(B.CreateURem(Size, Width)),
                   AcrossAnyWarp, [&] { acrossFullWarp(); });
    else
      AcrossAnyWarp();
    if (getMaxWarps() > 1)
      createIf(B, B.CreateICmpUGT(Size, Width),
               [&] { acrossWarps(Thread, Size); });
  });
  return B.CreateIsNull(Thread);
}
