//===- DirectReads.cpp - Read a parameter where it lies -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/DirectReads.h"
#include "llvm/Analysis/Utils/Local.h"

using namespace llvm;
using namespace slipstream;

std::optional<uint64_t> slipstream::getConstantOffset(const Value &Pointer,
                                                      const Value &Object,
                                                      const DataLayout &DL) {
  APInt Offset(DL.getIndexTypeSizeInBits(Pointer.getType()), 0);
  if (Pointer.stripAndAccumulateConstantOffsets(
          DL, Offset, /*AllowNonInbounds=*/true) != &Object ||
      Offset.isNegative())
    return std::nullopt;
  return Offset.getZExtValue();
}

static Value *addOffset(IRBuilderBase &B, Value *Base, Value *Offset) {
  auto *Known = dyn_cast<Constant>(Offset);
  return Known && Known->isNullValue() ? Base : B.CreatePtrAdd(Base, Offset);
}

void slipstream::createPiecewiseCopy(IRBuilderBase &B, Value *To, Align ToAlign,
                                     Value *From, Align FromAlign,
                                     uint64_t Size) {
  uint64_t Piece = std::min({ToAlign, FromAlign, Align(8)}).value();
  for (uint64_t Done = 0; Done < Size; Done += Piece) {
    Piece = std::min(Piece, bit_floor(Size - Done));
    Value *Bits = B.CreateAlignedLoad(B.getIntNTy(8 * Piece),
                                      addOffset(B, From, B.getInt64(Done)),
                                      commonAlignment(FromAlign, Done));
    B.CreateAlignedStore(Bits, addOffset(B, To, B.getInt64(Done)),
                         commonAlignment(ToAlign, Done));
  }
}

/// Computes, beside each of \p Pointers, its distance from the first.
static DenseMap<Value *, Value *> createOffsets(ArrayRef<Value *> Pointers) {
  IRBuilder<> B(Pointers.front()->getContext());
  Value *Zero = B.getInt64(0);
  DenseMap<Value *, Value *> Offsets = {{Pointers.front(), Zero}};
  for (Value *Pointer : drop_begin(Pointers)) {
    auto *I = cast<Instruction>(Pointer);
    B.SetInsertPoint(I);
    Value *Offset = nullptr;
    if (isa<PHINode>(I)) {
      Offset = B.CreatePHI(B.getInt64Ty(), I->getNumOperands(), "offset");
    } else if (isa<SelectInst>(I)) {
      Offset =
          B.Insert(SelectInst::Create(I->getOperand(0), Zero, Zero), "offset");
    } else {
      Offset = Offsets.at(I->getOperand(0));
      if (isa<GetElementPtrInst>(I)) {
        Value *Step = B.CreateSExtOrTrunc(
            emitGEPOffset(&B, I->getDataLayout(), I), B.getInt64Ty());
        Offset = Offset == Zero ? Step : B.CreateAdd(Offset, Step);
      }
    }
    Offsets[I] = Offset;
  }
  // A choice may be found before some of its inputs.
  for (Value *Pointer : drop_begin(Pointers))
    if (auto *Phi = dyn_cast<PHINode>(Pointer))
      for (Use &Input : Phi->incoming_values())
        cast<PHINode>(Offsets.at(Phi))
            ->addIncoming(Offsets.at(Input), Phi->getIncomingBlock(Input));
    else if (auto *Select = dyn_cast<SelectInst>(Pointer))
      for (Use &Input : drop_begin(Select->operands()))
        cast<SelectInst>(Offsets.at(Select))
            ->setOperand(Input.getOperandNo(), Offsets.at(Input));
  return Offsets;
}

void slipstream::redirectReads(const PointerUses &Uses, Value &Base,
                               Align BaseAlign) {
  DenseMap<Value *, Value *> Offsets =
      createOffsets(Uses.Pointers.getArrayRef());
  IRBuilder<> B(Base.getContext());
  for (LoadInst *Load : Uses.Loads) {
    B.SetInsertPoint(Load);
    Load->setOperand(0, addOffset(B, &Base, Offsets.at(Load->getOperand(0))));
    Load->setAlignment(std::min(Load->getAlign(), BaseAlign));
    // Types and scopes were about the old object.
    Load->setAAMetadata(AAMDNodes());
  }
  for (MemTransferInst *Copy : Uses.Copies) {
    B.SetInsertPoint(Copy);
    B.CreateMemCpy(Copy->getRawDest(), Copy->getDestAlign(),
                   addOffset(B, &Base, Offsets.at(Copy->getRawSource())),
                   std::min(Copy->getSourceAlign().valueOrOne(), BaseAlign),
                   Copy->getLength());
    Copy->eraseFromParent();
  }
  for (ICmpInst *Comparison : Uses.Comparisons) {
    B.SetInsertPoint(Comparison);
    Comparison->replaceAllUsesWith(B.CreateICmp(
        Comparison->getSignedPredicate(), Offsets.at(Comparison->getOperand(0)),
        Offsets.at(Comparison->getOperand(1))));
    Comparison->eraseFromParent();
  }
  for (Use *Hint : Uses.Hints)
    if (auto *I = cast<Instruction>(Hint->getUser()); isa<AssumeInst>(I))
      Value::dropDroppableUse(*Hint);
    else
      I->eraseFromParent();
  for (Value *Pointer : drop_begin(Uses.Pointers)) {
    Pointer->replaceAllUsesWith(PoisonValue::get(Pointer->getType()));
    cast<Instruction>(Pointer)->eraseFromParent();
  }
}

std::optional<LocalCopy> slipstream::findLocalCopy(MemTransferInst &Copy,
                                                   const Value &Object,
                                                   uint64_t Bytes) {
  const DataLayout &DL = Copy.getDataLayout();
  auto *Local = dyn_cast<AllocaInst>(Copy.getDest());
  std::optional<uint64_t> Offset =
      getConstantOffset(*Copy.getRawSource(), Object, DL);
  uint64_t Size = cast<ConstantInt>(Copy.getLength())->getZExtValue();
  // Any load of the local has to stay within the object.
  if (!Local || !Offset ||
      Local->getAllocationSize(DL) != TypeSize::getFixed(Size) ||
      *Offset + Size > Bytes)
    return std::nullopt;
  PointerUses Uses(*Local);
  if (Uses.Writes.size() != 1 || !Uses.isSelfContained())
    return std::nullopt;
  return LocalCopy{Local, *Offset, Size, std::move(Uses)};
}

/// Removes the local that \p Copy fills, unless something else writes it.
static bool removeLocalCopy(MemTransferInst &Copy, Argument &Parameter) {
  Type *InMemory = Parameter.getPointeeInMemoryValueType();
  std::optional<LocalCopy> Found = findLocalCopy(
      Copy, Parameter,
      InMemory ? Copy.getDataLayout().getTypeAllocSize(InMemory).getFixedValue()
               : Parameter.getDereferenceableBytes());
  if (!Found)
    return false;
  IRBuilder<> B(Copy.getContext());
  B.SetInsertPointPastAllocas(Copy.getFunction());
  Value *Base = addOffset(B, &Parameter, B.getInt64(Found->Offset));
  Copy.eraseFromParent();
  redirectReads(
      Found->Uses, *Base,
      commonAlignment(Parameter.getParamAlign().valueOrOne(), Found->Offset));
  Found->Local->eraseFromParent();
  return true;
}

unsigned slipstream::removeLocalCopies(Argument &Parameter) {
  // Each round brings the copies of the last round's copies into view.
  for (unsigned Count = 0;;) {
    unsigned Before = Count;
    PointerUses Uses(Parameter);
    for (MemTransferInst *Copy : Uses.Copies)
      Count += !Uses.IsMixed && removeLocalCopy(*Copy, Parameter);
    if (Count == Before)
      return Count;
  }
}
