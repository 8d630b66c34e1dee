//===- Schedule.cpp - A share of a loop's iterations ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/Schedule.h"
#include "Device/Lowering/Building.h"
#include "Device/Lowering/Placeholder.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;

static constexpr StringLiteral PlaceholderName = "schedule";

bool ScheduleRequest::hasUnitChunk() const {
  return Kind == ScheduleKind::Chunked && match(Chunk, m_One());
}

Value *ScheduleRequest::createEnd(IRBuilderBase &B) const {
  Value *End = B.CreateAdd(Last, ConstantInt::get(Last->getType(), 1), "end");
  return IsSigned ? B.CreateBinaryIntrinsic(Intrinsic::smax, End, First) : End;
}

void ScheduleRequest::spreadOverGrid(IRBuilderBase &B, Value *Block,
                                     Value *Blocks, unsigned MaxBlockSize) {
  // Leaving out further blocks keeps `index + threads` in the unsigned range of
  // a signed index.
  Value *MaxBlocks = B.getInt32(INT32_MAX / MaxBlockSize);
  Value *InRange = B.CreateICmpULT(Block, MaxBlocks, "takes.part");
  TakesPart = TakesPart ? B.CreateAnd(InRange, TakesPart) : InRange;
  Member = B.CreateAdd(B.CreateMul(Block, Members), Member, "grid.thread");
  Members = B.CreateMul(createUMin(B, Blocks, MaxBlocks), Members, "grid.size",
                        /*HasNUW=*/true, /*HasNSW=*/true);
}

/// `min(X * Y, Limit)`, as if the product could not wrap.
static Value *createBoundedProduct(IRBuilderBase &B, Value *X, Value *Y,
                                   Value *Limit) {
  if (match(Y, m_One()))
    return createUMin(B, X, Limit);
  Value *Product = B.CreateBinaryIntrinsic(Intrinsic::umul_with_overflow, X, Y);
  return B.CreateSelect(B.CreateExtractValue(Product, 1), Limit,
                        createUMin(B, B.CreateExtractValue(Product, 0), Limit));
}

Share slipstream::createShare(IRBuilderBase &B, const ScheduleRequest &R) {
  Type *Ty = R.First->getType();
  Value *One = ConstantInt::get(Ty, 1);
  Value *Member = B.CreateZExt(R.Member, Ty);
  Value *Members = B.CreateZExt(R.Members, Ty);
  Value *Count = B.CreateSub(R.createEnd(B), R.First, "count");

  Value *Offset, *Size, *Stride, *OwnsLast;
  if (R.Kind == ScheduleKind::Blocked) {
    Value *Base = B.CreateUDiv(Count, Members);
    Value *Extra = B.CreateSub(Count, B.CreateMul(Base, Members));
    Offset =
        B.CreateAdd(B.CreateMul(Member, Base), createUMin(B, Member, Extra));
    Size = B.CreateAdd(Base, B.CreateZExt(B.CreateICmpULT(Member, Extra), Ty));
    Stride = B.CreateSub(Count, Offset);
    OwnsLast = B.CreateICmpEQ(Size, Stride);
  } else {
    Value *Chunk = B.CreateBinaryIntrinsic(
        R.IsSigned ? Intrinsic::smax : Intrinsic::umax, R.Chunk, One);
    Offset = createBoundedProduct(B, Member, Chunk, Count);
    Size = createUMin(B, Chunk, B.CreateSub(Count, Offset));
    Stride = createBoundedProduct(B, Members, Chunk, Count);
    Value *LastChunk = B.CreateUDiv(B.CreateSub(Count, One), Chunk);
    OwnsLast = B.CreateICmpEQ(B.CreateURem(LastChunk, Members), Member);
  }
  if (R.TakesPart) {
    Offset = B.CreateSelect(R.TakesPart, Offset, Count);
    Size = B.CreateSelect(R.TakesPart, Size, Constant::getNullValue(Ty));
  }
  Value *Lower = B.CreateAdd(R.First, Offset, "lower");
  Value *Upper = B.CreateSub(B.CreateAdd(Lower, Size), One, "upper");
  Value *IsLast = B.CreateAnd(B.CreateIsNotNull(Size), OwnsLast);
  return {Lower, Upper, Stride,
          B.CreateZExt(IsLast, B.getInt32Ty(), "is.last")};
}

static Share extractShare(IRBuilderBase &B, Value *Call) {
  return {B.CreateExtractValue(Call, 0), B.CreateExtractValue(Call, 1),
          B.CreateExtractValue(Call, 2), B.CreateExtractValue(Call, 3)};
}

static std::array<Value *, 4> toArray(const Share &S) {
  return {S.Lower, S.Upper, S.Stride, S.IsLast};
}

Share Schedule::create(IRBuilderBase &B, const ScheduleRequest &R) {
  Type *Ty = R.First->getType();
  return extractShare(
      B, createPlaceholder(
             B, PlaceholderName, StructType::get(Ty, Ty, Ty, B.getInt32Ty()),
             {B.getInt1(R.Kind == ScheduleKind::Chunked), B.getInt1(R.IsSigned),
              B.getInt1(R.IsDistribute), B.getInt1(R.IsDefault), R.First,
              R.Last, R.Chunk, R.Member, R.Members,
              R.TakesPart ? R.TakesPart : B.getTrue()}));
}

ScheduleRequest Schedule::getRequest() const {
  auto Operand = [&](unsigned Index) { return Call->getArgOperand(Index); };
  auto Flag = [&](unsigned Index) { return match(Operand(Index), m_One()); };
  return {Flag(0) ? ScheduleKind::Chunked : ScheduleKind::Blocked,
          Flag(1),
          Flag(2),
          Flag(3),
          Operand(4),
          Operand(5),
          Operand(6),
          Operand(7),
          Operand(8),
          Operand(9)};
}

Schedule::Schedule(CallInst &Call) : Call(&Call) {
  // Clean-up may have dropped, moved or copied the original results.
  SmallVector<User *> Stale(Call.users());
  IRBuilder<> B(Call.getNextNode());
  Results = extractShare(B, &Call);
  for (User *U : Stale) {
    auto *Result = cast<ExtractValueInst>(U);
    Result->replaceAllUsesWith(toArray(Results)[Result->getIndices().front()]);
    Result->eraseFromParent();
  }
}

SmallVector<Schedule, 2> Schedule::collect(Function &F) {
  SmallVector<Schedule, 2> Schedules;
  for (CallInst *Call : findPlaceholders(F, PlaceholderName))
    Schedules.push_back(Schedule(*Call));
  return Schedules;
}

void Schedule::resolve(const Share &Values) {
  for (auto [Result, Replacement] : zip(toArray(Results), toArray(Values))) {
    Result->replaceAllUsesWith(Replacement);
    cast<Instruction>(Result)->eraseFromParent();
  }
  erasePlaceholder(*Call);
  Call = nullptr;
}

void Schedule::expand() {
  ScheduleRequest Request = getRequest();
  IRBuilder<> B(Call);
  Share Values = createShare(B, Request);
  Value *End = Request.createEnd(B);

  // The front end's step to the next chunk overflows near the type's limit.
  for (User *U : SmallSetVector<User *, 4>(Results.Stride->user_begin(),
                                           Results.Stride->user_end())) {
    Value *Bound;
    if (!match(U, m_c_Add(m_Value(Bound), m_Specific(Results.Stride))) ||
        Bound == Results.Stride)
      continue;
    auto *Step = cast<Instruction>(U);
    B.SetInsertPoint(Step);
    Value *Room = B.CreateSub(End, Bound);
    Step->replaceAllUsesWith(
        B.CreateAdd(Bound, createUMin(B, Values.Stride, Room)));
    Step->eraseFromParent();
  }
  resolve(Values);
}
