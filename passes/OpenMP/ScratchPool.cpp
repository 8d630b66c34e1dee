//===- ScratchPool.cpp - Lasting device memory ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/ScratchPool.h"
#include "OpenMP/Signature.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral ClaimName = "slipstream.claim.scratch", EnterDataName = "__tgt_target_data_begin_mapper";

/// A piece starts with these 8-byte fields, which are not mapped. Only the
/// last two change once it is in the list.
enum PieceField { Next, OnDevice, Capacity, IsClaimed, Turn };
static constexpr uint64_t HeaderBytes = 64;

static Value *getField(IRBuilderBase &B, Value *Piece, PieceField Field) {
  return B.CreateConstInBoundsGEP1_64(B.getInt64Ty(), Piece, Field);
}

static CallInst *callRoutine(IRBuilderBase &B, StringRef Name, Type *Result,
                             ArrayRef<Value *> Arguments) {
  SmallVector<Type *> Types;
  for (Value *Argument : Arguments)
    Types.push_back(Argument->getType());
  CallInst *Call =
      B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                       Name, FunctionType::get(Result, Types, false)),
                   Arguments);
  Call->setDoesNotThrow();
  return Call;
}

static void createEnterData(IRBuilderBase &B, Value *Device, Value *Begin,
                            Value *Bytes, omp::OpenMPOffloadMappingFlags How) {
  auto AsArray = [&](Value *Element) {
    BasicBlock &Start = B.GetInsertBlock()->getParent()->getEntryBlock();
    Value *Array =
        IRBuilder<>(&Start, Start.begin()).CreateAlloca(Element->getType());
    B.CreateStore(Element, Array);
    return Array;
  };
  Value *Null = Constant::getNullValue(B.getPtrTy());
  callRoutine(B, EnterDataName, B.getVoidTy(),
              {Null, Device, B.getInt32(1), AsArray(Begin), AsArray(Begin),
               AsArray(Bytes), AsArray(B.getInt64(to_underlying(How))), Null,
               Null});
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
  using Flags = omp::OpenMPOffloadMappingFlags;
  Value *Space = B.CreatePtrAdd(Piece, B.getInt64(HeaderBytes));
  // `close` gives it device memory under unified shared memory too.
  createEnterData(B, Device, Space, Bytes, Flags::OMP_MAP_CLOSE);
  createEnterData(B, Device, Space, B.getInt64(2 * Scratch::CounterBytes),
                  static_cast<Flags>(to_underlying(Flags::OMP_MAP_TO) |
                                     to_underlying(Flags::OMP_MAP_ALWAYS)));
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
  Piece = B.CreateCall(
      Claim ? Claim : createClaimFunction(M),
      {B.CreateSExt(Device, B.getInt64Ty()), B.getInt64(Bytes)}, "scratch");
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

Value *slipstream::createIsPresent(IRBuilderBase &B, Value *Address,
                                   Value *Device) {
  // LLVM 19 loads an image, and maps its variables, only for a construct.
  Value *Null = Constant::getNullValue(B.getPtrTy());
  callRoutine(B, EnterDataName, B.getVoidTy(),
              {Null, B.CreateSExt(Device, B.getInt64Ty()), B.getInt32(0), Null, Null, Null, Null, Null, Null});
  // Without offloading any number is allowed, but only the host's can be asked.
  Device = B.CreateBinaryIntrinsic(
      Intrinsic::umin, Device,
      callRoutine(B, "omp_get_num_devices", B.getInt32Ty(), {}));
  return B.CreateIsNotNull(callRoutine(B, "omp_target_is_present",
                                       B.getInt32Ty(), {Address, Device}));
}
