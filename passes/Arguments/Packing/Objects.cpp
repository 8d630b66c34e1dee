//===- Objects.cpp - Read an object from the slots ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/Packing/Objects.h"
#include "Arguments/DirectReads.h"
#include <set>

using namespace llvm;
using namespace slipstream;

/// The runtime, too, treats private objects up to this size as small.
static constexpr uint64_t MaxBytes = 1024;

namespace {
class ObjectReads {
public:
  static std::optional<ObjectReads> find(Argument &Parameter);

  uint64_t Bytes = 0;
  /// The offset and the size of each load, unless the object goes whole.
  std::set<std::pair<uint64_t, uint64_t>> PointerFields, OtherFields;
  bool IsWhole = false, NeedsExactSize = false;

private:
  bool addPart(const PointerUses &Uses, uint64_t Start, uint64_t Size);
  bool mixesPointersAndData() const;
};
} // namespace

/// Adds the \p Uses of the object, or of a copy of \p Size bytes from \p Start.
bool ObjectReads::addPart(const PointerUses &Uses, uint64_t Start,
                          uint64_t Size) {
  const Value &Part = *Uses.Pointers.front();
  for (LoadInst *Load : Uses.Loads) {
    const DataLayout &DL = Load->getDataLayout();
    Type *Ty = Load->getType();
    uint64_t Width = DL.getTypeStoreSize(Ty);
    std::optional<uint64_t> Offset =
        getConstantOffset(*Load->getPointerOperand(), Part, DL);
    if (Offset && *Offset + Width > Size)
      return false;
    NeedsExactSize |= !Offset && isa<Argument>(Part);
    bool IsPointer = Ty->isPointerTy() && Width == SlotBytes;
    if (!Offset || Width > SlotBytes ||
        (!IsPointer && Ty->getPrimitiveSizeInBits() != Width * CHAR_BIT))
      IsWhole = true;
    else
      (IsPointer ? PointerFields : OtherFields)
          .insert({Start + *Offset, Width});
  }
  return all_of(Uses.Copies, [&](MemTransferInst *Copy) {
    std::optional<LocalCopy> Found = findLocalCopy(*Copy, Part, Size);
    return Found && addPart(Found->Uses, Start + Found->Offset, Found->Bytes);
  });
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
  PointerUses Uses(Parameter);
  if (!Uses.isReadOnly() || !Uses.isSelfContained() ||
      !Reads.addPart(Uses, 0, Reads.Bytes))
    return std::nullopt;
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
  removeLocalCopies(Pointer);
  PointerUses Uses(Pointer);
  ValueObject &Object = Entry.getSignature().Objects.emplace_back(ValueObject{
      Parameter, Reads->Bytes, Reads->IsWhole, Reads->NeedsExactSize, {}});
  if (Object.IsWhole)
    return redirectReads(Uses,
                         *Entry.addObject(Object.Bytes, Pointer.getName()),
                         Align(SlotBytes));

  SmallDenseMap<uint64_t, Value *> LookUps;
  for (uint64_t Offset : make_first_range(Reads->PointerFields)) {
    Object.Pointers.push_back(Offset);
    LookUps[Offset] = Entry.addSlot(Entry.getPrologue().getPtrTy(), "mapped");
  }
  const DataLayout &DL = Entry.getCopy().getDataLayout();
  for (LoadInst *Load : Uses.Loads) {
    uint64_t Offset =
        getConstantOffset(*Load->getPointerOperand(), Pointer, DL).value_or(0);
    Fields[Load] = {Step::Input.str(),
                    DL.getTypeSizeInBits(Load->getType()),
                    {Parameter, Offset}};
    if (Load->getType()->isPointerTy())
      applyLookUp(*Load, *LookUps[Offset]);
  }
  // The loads are about to go, and nothing else may keep the parameter alive.
  redirectReads(Uses, *PoisonValue::get(Pointer.getType()), Align(1));
}
