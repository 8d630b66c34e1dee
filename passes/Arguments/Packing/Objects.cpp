//===- Objects.cpp - Read an object from the slots ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/Packing/Objects.h"
#include "llvm/IR/IntrinsicInst.h"
#include <set>

using namespace llvm;
using namespace slipstream;

/// The runtime, too, treats private objects up to this size as small.
static constexpr uint64_t MaxBytes = 1024;

namespace {
/// A pointer into the object or a copy, with its offset in the object if that
/// is fixed.
using Place = std::pair<Value *, std::optional<uint64_t>>;

class ObjectReads {
public:
  static std::optional<ObjectReads> find(Argument &Parameter);

  uint64_t Bytes = 0;
  SmallVector<std::pair<LoadInst *, std::optional<uint64_t>>> Loads;
  /// The locals that only hold a part of the object, and its offset.
  SmallVector<std::pair<AllocaInst *, uint64_t>> Copies;
  /// What fills them, and marks their lifetimes.
  SmallVector<Instruction *> Upkeep;
  /// The offset and the size of each load, unless the object goes whole.
  std::set<std::pair<uint64_t, uint64_t>> PointerFields, OtherFields;
  bool IsWhole = false;

private:
  bool visit(Use &U, std::optional<uint64_t> Offset);
  bool visitCopy(MemCpyInst &Copy, uint64_t Offset);
  bool visitLoad(LoadInst &Load, std::optional<uint64_t> Offset);
  bool mixesPointersAndData() const;

  SmallVector<Place> Pending;
};
} // namespace

bool ObjectReads::visitCopy(MemCpyInst &Copy, uint64_t Offset) {
  auto *Local = dyn_cast<AllocaInst>(Copy.getDest());
  auto *Length = dyn_cast<ConstantInt>(Copy.getLength());
  if (!Local || !Length || Copy.isVolatile() ||
      Local->getAllocationSize(Copy.getDataLayout()) !=
          TypeSize::getFixed(Length->getZExtValue()) ||
      is_contained(make_first_range(Copies), Local))
    return false;
  Copies.push_back({Local, Offset});
  Upkeep.push_back(&Copy);
  Pending.push_back({Local, Offset});
  return true;
}

bool ObjectReads::visitLoad(LoadInst &Load, std::optional<uint64_t> Offset) {
  Type *Ty = Load.getType();
  uint64_t Size = Load.getDataLayout().getTypeStoreSize(Ty);
  if (!Load.isSimple() || (Offset && SaturatingAdd(*Offset, Size) > Bytes))
    return false;
  Loads.push_back({&Load, Offset});
  bool IsPointer = Ty->isPointerTy() && Size == SlotBytes;
  if (!Offset || Size > SlotBytes ||
      (!IsPointer && Ty->getPrimitiveSizeInBits() != Size * CHAR_BIT))
    IsWhole = true;
  else
    (IsPointer ? PointerFields : OtherFields).insert({*Offset, Size});
  return true;
}

bool ObjectReads::visit(Use &U, std::optional<uint64_t> Offset) {
  auto *I = cast<Instruction>(U.getUser());
  if (auto *Load = dyn_cast<LoadInst>(I))
    return visitLoad(*Load, Offset);
  if (auto *Copy = dyn_cast<MemCpyInst>(I))
    return &U == &Copy->getRawSourceUse() ? Offset && visitCopy(*Copy, *Offset)
                                          : is_contained(Upkeep, Copy);
  if (I->isLifetimeStartOrEnd()) {
    Upkeep.push_back(I);
    return true;
  }
  if (auto *Element = dyn_cast<GetElementPtrInst>(I)) {
    const DataLayout &DL = I->getDataLayout();
    APInt Step(DL.getIndexTypeSizeInBits(I->getType()), 0);
    Offset = Offset && Element->accumulateConstantOffset(DL, Step)
                 ? std::optional(*Offset + Step.getSExtValue())
                 : std::nullopt;
  } else if (!isa<AddrSpaceCastInst>(I)) {
    return false;
  }
  Pending.push_back({I, Offset});
  return I->getType()->isPointerTy();
}

/// Only a pointer that is read as such has a look-up.
bool ObjectReads::mixesPointersAndData() const {
  return any_of(PointerFields, [&](const auto &Pointer) {
    return Pointer.first % SlotBytes ||
           any_of(OtherFields, [&](const auto &Other) {
             return Other.first < Pointer.first + Pointer.second &&
                    Pointer.first < Other.first + Other.second;
           });
  });
}

std::optional<ObjectReads> ObjectReads::find(Argument &Parameter) {
  if (!Parameter.getType()->isPointerTy())
    return std::nullopt;
  ObjectReads Reads;
  Reads.Bytes = Parameter.getDereferenceableBytes();
  if (!Reads.Bytes || Reads.Bytes > MaxBytes)
    return std::nullopt;
  Reads.Pending.push_back({&Parameter, 0});
  while (!Reads.Pending.empty()) {
    auto [Pointer, Offset] = Reads.Pending.pop_back_val();
    for (Use &U : Pointer->uses())
      if (!Reads.visit(U, Offset))
        return std::nullopt;
  }
  // A slot for each would spread many small fields too far.
  constexpr uint64_t MaxFields = 64;
  Reads.IsWhole |=
      Reads.mixesPointersAndData() || Reads.OtherFields.size() > MaxFields;
  return Reads;
}

std::optional<uint64_t> slipstream::countObjectSlots(Argument &Parameter) {
  std::optional<ObjectReads> Reads = ObjectReads::find(Parameter);
  if (!Reads)
    return std::nullopt;
  return Reads->IsWhole
             ? countSlots(Reads->Bytes)
             : 2 * Reads->PointerFields.size() + Reads->OtherFields.size();
}

/// Makes the users of \p Old, which may be in another address space, read from
/// \p New, a generic pointer.
static void redirectReads(Value &Old, Value &New) {
  for (User *U : make_early_inc_range(Old.users())) {
    auto *I = cast<Instruction>(U);
    if (auto *Load = dyn_cast<LoadInst>(I)) {
      Load->setOperand(LoadInst::getPointerOperandIndex(), &New);
      continue;
    }
    Value *Derived = &New;
    if (auto *Element = dyn_cast<GetElementPtrInst>(I))
      Derived =
          IRBuilder<>(I).CreateGEP(Element->getSourceElementType(), &New,
                                   to_vector_of<Value *>(Element->indices()),
                                   "", Element->getNoWrapFlags());
    redirectReads(*I, *Derived);
    I->eraseFromParent();
  }
}

static void passWhole(EntryBuilder &Entry, Argument &Parameter,
                      const ObjectReads &Reads) {
  IRBuilderBase &B = Entry.getPrologue();
  Value *Object = Entry.addObject(Reads.Bytes, Parameter.getName());
  redirectReads(Parameter, *Object);
  Align Sure(SlotBytes);
  for (auto [Local, Offset] : Reads.Copies) {
    redirectReads(*Local, *B.CreatePtrAdd(Object, B.getInt64(Offset)));
    Sure = commonAlignment(Sure, Offset);
  }
  for (LoadInst *Load : make_first_range(Reads.Loads))
    Load->setAlignment(std::min(Load->getAlign(), Sure));
}

static void applyLookUp(LoadInst &Load, Value &LookUp) {
  IRBuilder<> B(Load.getNextNode());
  Value *Found = B.CreateAddrSpaceCast(&LookUp, Load.getType());
  auto *Chosen =
      cast<Instruction>(B.CreateSelect(B.CreateIsNull(&LookUp), &Load, Found));
  Load.replaceUsesWithIf(Chosen, [&](Use &U) { return U.getUser() != Chosen; });
}

void slipstream::passByValue(EntryBuilder &Entry, unsigned Parameter,
                             FieldLoads &Fields) {
  Argument &Pointer = *Entry.getCopy().getArg(Parameter);
  std::optional<ObjectReads> Reads = ObjectReads::find(Pointer);
  if (!Reads)
    return;
  for (Instruction *I : Reads->Upkeep)
    I->eraseFromParent();
  ValueObject &Object = Entry.getSignature().Objects.emplace_back(
      ValueObject{Parameter, Reads->Bytes, Reads->IsWhole, {}});
  if (Object.IsWhole)
    return passWhole(Entry, Pointer, *Reads);

  SmallDenseMap<uint64_t, Value *> LookUps;
  for (uint64_t Offset : make_first_range(Reads->PointerFields)) {
    Object.Pointers.push_back(Offset);
    LookUps[Offset] = Entry.addSlot(Entry.getPrologue().getPtrTy(), "mapped");
  }
  for (auto [Load, Fixed] : Reads->Loads) {
    uint64_t Offset = Fixed.value_or(0);
    Fields[Load] = {Step::Input.str(),
                    Load->getDataLayout().getTypeSizeInBits(Load->getType()),
                    {Parameter, Offset}};
    if (Load->getType()->isPointerTy())
      applyLookUp(*Load, *LookUps[Offset]);
  }
}
