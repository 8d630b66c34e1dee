//===- ScratchPool.cpp - Lasting device memory ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/ScratchPool.h"
#include "OpenMP/DataCalls.h"
#include "OpenMP/Maps.h"
#include "OpenMP/Signature.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral ClaimName = "slipstream.claim.scratch";
static constexpr StringLiteral BookkeepingAttribute = "slipstream-scratch";

/// A piece starts with these 8-byte fields, which are not mapped. Only the
/// last two change once it is in the list.
enum PieceField { Next, OnDevice, Capacity, IsClaimed, Turn };
static constexpr uint64_t HeaderBytes = 64;

static Value *getField(IRBuilderBase &B, Value *Piece, PieceField Field) {
  return B.CreateConstInBoundsGEP1_64(B.getInt64Ty(), Piece, Field);
}

static void markBookkeeping(CallInst &Call) {
  Call.addFnAttr(Attribute::get(Call.getContext(), BookkeepingAttribute));
}

bool slipstream::isScratchBookkeeping(const Instruction &I) {
  SmallVector<const Value *> Sources;
  if (const Value *Address = getLoadStorePointerOperand(&I))
    getUnderlyingObjects(Address, Sources);
  else
    Sources.push_back(&I);
  return !Sources.empty() && all_of(Sources, [](const Value *Source) {
    const auto *Call = dyn_cast<CallInst>(Source);
    return Call && Call->hasFnAttr(BookkeepingAttribute);
  });
}

/// Returns a new piece, which is claimed and has its counters cleared.
static Value *createPiece(IRBuilderBase &B, Value *Device, Value *Bytes) {
  Value *Piece =
      callRoutine(B, "calloc", B.getPtrTy(),
                  {B.getInt64(1), B.CreateAdd(Bytes, B.getInt64(HeaderBytes))});
  Function *Claim = B.GetInsertBlock()->getParent();
  auto *Failed = BasicBlock::Create(B.getContext(), "no.memory", Claim);
  auto *Fill = BasicBlock::Create(B.getContext(), "fill", Claim);
  B.CreateCondBr(B.CreateIsNull(Piece), Failed, Fill);
  // The runtime, too, ends the program if it cannot allocate its buffer.
  B.SetInsertPoint(Failed);
  callRoutine(B, "abort", B.getVoidTy(), {});
  B.CreateUnreachable();

  B.SetInsertPoint(Fill);
  B.CreateStore(Device, getField(B, Piece, OnDevice));
  B.CreateStore(Bytes, getField(B, Piece, Capacity));
  B.CreateStore(B.getInt64(1), getField(B, Piece, IsClaimed));
  Value *Space = B.CreatePtrToInt(
      B.CreatePtrAdd(Piece, B.getInt64(HeaderBytes)), B.getInt64Ty());
  // `close` gives it device memory under unified shared memory too.
  createDataCall(B, DataAction::Enter, Device, Space, Bytes,
                 B.getInt64(map_type::Close));
  createDataCall(B, DataAction::Enter, Device, Space,
                 B.getInt64(2 * Scratch::CounterBytes),
                 B.getInt64(map_type::To | map_type::Always));
  return Piece;
}

/// `ptr claim(i64 device, i64 bytes)`
static Function *createClaimFunction(Module &M) {
  IRBuilder<> B(M.getContext());
  Type *I64 = B.getInt64Ty(), *Ptr = B.getPtrTy();
  Function *Claim = Function::createWithDefaultAttr(
      FunctionType::get(Ptr, {I64, I64}, false), GlobalValue::InternalLinkage,
      M.getDataLayout().getProgramAddressSpace(), ClaimName, &M);
  Claim->addFnAttr(Attribute::NoInline);
  Claim->setDoesNotThrow();
  Value *Device = Claim->getArg(0), *Bytes = Claim->getArg(1);
  auto *List = new GlobalVariable(
      M, Ptr, /*isConstant=*/false, GlobalValue::InternalLinkage,
      Constant::getNullValue(Ptr), "slipstream.scratch");
  auto NewBlock = [&](StringRef Name) {
    return BasicBlock::Create(M.getContext(), Name, Claim);
  };
  BasicBlock *Start = NewBlock("start"), *Walk = NewBlock("walk"),
             *Test = NewBlock("test"), *Take = NewBlock("take"),
             *Found = NewBlock("found"), *Add = NewBlock("add");

  B.SetInsertPoint(Start);
  LoadInst *First = B.CreateLoad(Ptr, List, "first");
  First->setAtomic(AtomicOrdering::Acquire);
  B.CreateBr(Walk);

  B.SetInsertPoint(Walk);
  PHINode *Piece = B.CreatePHI(Ptr, 3, "piece");
  B.CreateCondBr(B.CreateIsNull(Piece), Add, Test);

  B.SetInsertPoint(Test);
  Value *Following = B.CreateLoad(Ptr, getField(B, Piece, Next), "next");
  Value *IsHere =
      B.CreateICmpEQ(B.CreateLoad(I64, getField(B, Piece, OnDevice)), Device);
  Value *Fits =
      B.CreateICmpUGE(B.CreateLoad(I64, getField(B, Piece, Capacity)), Bytes);
  B.CreateCondBr(B.CreateAnd(IsHere, Fits), Take, Walk);

  B.SetInsertPoint(Take);
  Value *WasClaimed =
      B.CreateAtomicRMW(AtomicRMWInst::Xchg, getField(B, Piece, IsClaimed),
                        B.getInt64(1), {}, AtomicOrdering::Acquire);
  B.CreateCondBr(B.CreateIsNull(WasClaimed), Found, Walk);
  Piece->addIncoming(First, Start);
  Piece->addIncoming(Following, Test);
  Piece->addIncoming(Following, Take);

  B.SetInsertPoint(Found);
  B.CreateRet(Piece);

  B.SetInsertPoint(Add);
  Value *New = createPiece(B, Device, Bytes);
  BasicBlock *Filled = B.GetInsertBlock(), *Push = NewBlock("push"),
             *Pushed = NewBlock("pushed");
  B.CreateBr(Push);
  B.SetInsertPoint(Push);
  PHINode *Head = B.CreatePHI(Ptr, 2, "head");
  B.CreateStore(Head, getField(B, New, Next));
  Value *Swap =
      B.CreateAtomicCmpXchg(List, Head, New, {}, AtomicOrdering::AcquireRelease,
                            AtomicOrdering::Acquire);
  Head->addIncoming(First, Filled);
  Head->addIncoming(B.CreateExtractValue(Swap, 0), Push);
  B.CreateCondBr(B.CreateExtractValue(Swap, 1), Pushed, Push);
  B.SetInsertPoint(Pushed);
  B.CreateRet(New);
  return Claim;
}

ScratchClaim::ScratchClaim(IRBuilderBase &B, Value *Device, uint64_t Bytes) {
  Module &M = *B.GetInsertBlock()->getModule();
  Function *Claim = M.getFunction(ClaimName);
  Piece = B.CreateCall(Claim ? Claim : createClaimFunction(M),
                       {Device, B.getInt64(Bytes)}, "scratch");
  markBookkeeping(*Piece);
}

Value *ScratchClaim::createAddress(IRBuilderBase &B, uint64_t Offset) const {
  return B.CreateInBoundsPtrAdd(Piece, B.getInt64(HeaderBytes + Offset));
}

Value *ScratchClaim::createTurn(IRBuilderBase &B) const {
  return B.CreateLoad(B.getInt64Ty(), getField(B, Piece, Turn), "turn");
}

void ScratchClaim::createRelease(IRBuilderBase &B, Value *HasRun) const {
  Value *Change =
      B.CreateSelect(HasRun, B.getInt64(Scratch::CounterBytes), B.getInt64(0));
  B.CreateStore(B.CreateXor(createTurn(B), Change), getField(B, Piece, Turn));
  B.CreateStore(B.getInt64(0), getField(B, Piece, IsClaimed))
      ->setAtomic(AtomicOrdering::Release);
}

Value *slipstream::createMayBePresent(IRBuilderBase &B, Value *Address,
                                      Value *Device) {
  // Without offloading any number is allowed, but only the host's can be asked.
  Value *Count = createDeviceCount(B);
  Value *IsPresent = createIsPresent(
      B, B.CreateBinaryIntrinsic(Intrinsic::umin, Device, Count),
      B.CreatePtrToInt(Address, B.getInt64Ty()));
  for (Instruction *I = cast<Instruction>(cast<User>(Count)->getOperand(0));
       I != IsPresent; I = I->getNextNode())
    if (auto *Call = dyn_cast<CallInst>(I); Call && !isa<IntrinsicInst>(Call))
      markBookkeeping(*Call);
  return IsPresent;
}
