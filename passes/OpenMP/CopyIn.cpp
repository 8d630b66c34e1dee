//===- CopyIn.cpp - A construct that copies to a device -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/CopyIn.h"
#include "OpenMP/DataCalls.h"
#include "OpenMP/Signature.h"

using namespace llvm;
using namespace slipstream;

/// A request is these arrays in a row, and then the device.
static constexpr unsigned SavedArrays[] = {data_call::Bases, data_call::Begins,
                                           data_call::Sizes};

static bool isUpdateCall(const CallInst &Call) {
  return Call.getCalledOperand()->getName() == data_call::UpdateName;
}

static bool isSentEntry(const MapEntry &Entry) {
  return Entry.Type & map_type::To;
}

bool CopyIn::isCandidate(const CallInst &Call) {
  // The plugin's own calls have no place.
  return (isUpdateCall(Call) ||
          Call.getCalledOperand()->getName() == data_call::EnterName) &&
         Call.arg_size() == data_call::Mappers + 1 &&
         !isa<ConstantPointerNull>(Call.getArgOperand(data_call::Place));
}

std::optional<CopyIn> CopyIn::read(CallInst &Call) {
  std::optional<SmallVector<MapEntry>> Entries = readDataEntries(Call);
  auto IsFetched = [](const MapEntry &Entry) {
    return Entry.Type & map_type::From;
  };
  if (!Entries || !isCandidate(Call) || !Call.use_empty() ||
      Call.hasOperandBundles() ||
      Call.getDataLayout().getPointerSize() != SlotBytes ||
      !Call.getArgOperand(data_call::Device)->getType()->isIntegerTy(64) ||
      !isa<Constant>(Call.getArgOperand(data_call::Place)) ||
      !isa<Constant>(Call.getArgOperand(data_call::Names)) ||
      (isUpdateCall(Call) && any_of(*Entries, IsFetched) &&
       any_of(*Entries, isSentEntry)))
    return std::nullopt;
  return CopyIn(Call, std::move(*Entries));
}

bool CopyIn::isBelow(uint64_t Bytes) const {
  uint64_t Most = 0;
  for (const MapEntry &Entry : make_filter_range(Entries, isSentEntry))
    Most = SaturatingAdd(Most, Entry.getConstantSize().value_or(UINT64_MAX));
  return Most == 0 || Most < Bytes;
}

Type *CopyIn::getRequestType() const {
  return ArrayType::get(Type::getInt64Ty(Call->getContext()),
                        std::size(SavedArrays) * Entries.size() + 1);
}

Value *CopyIn::createSlot(IRBuilderBase &B, Value *Request, unsigned Array,
                          uint64_t Index) const {
  return B.CreateConstInBoundsGEP1_64(
      B.getInt64Ty(), Request,
      (Array - data_call::Bases) * Entries.size() + Index);
}

Value *CopyIn::createLoad(IRBuilderBase &B, Value *Request, unsigned Array,
                          uint64_t Index) const {
  return B.CreateLoad(B.getInt64Ty(), createSlot(B, Request, Array, Index));
}

Value *CopyIn::createDeviceField(IRBuilderBase &B, Value *Request) const {
  return createSlot(B, Request, data_call::Sizes, Entries.size());
}

void CopyIn::createSave(IRBuilderBase &B, Value *Request) const {
  for (unsigned Array : SavedArrays)
    B.CreateMemCpy(createSlot(B, Request, Array), MaybeAlign(),
                   Call->getArgOperand(Array), MaybeAlign(),
                   Entries.size() * SlotBytes);
  B.CreateStore(Call->getArgOperand(data_call::Device),
                createDeviceField(B, Request));
}

void CopyIn::createCall(IRBuilderBase &B, Value *Request) const {
  SmallVector<Value *> Arguments(Call->args());
  for (unsigned Array : SavedArrays)
    Arguments[Array] = createSlot(B, Request, Array);
  Arguments[data_call::Device] =
      B.CreateLoad(B.getInt64Ty(), createDeviceField(B, Request));
  callRoutine(B, Call->getCalledOperand()->getName(), Call->getType(),
              Arguments);
}

Value *CopyIn::createBytes(IRBuilderBase &B, Value *Request,
                           Value *Device) const {
  Value *Bytes = B.getInt64(0);
  for (auto [I, Entry] : enumerate(Entries)) {
    if (!isSentEntry(Entry))
      continue;
    Value *Size = createLoad(B, Request, data_call::Sizes, I);
    if (Device) {
      Value *IsPresent = createIsPresent(
          B, Device, createLoad(B, Request, data_call::Begins, I));
      if (isUpdateCall(*Call))
        Size = B.CreateSelect(IsPresent, Size, B.getInt64(0));
      else if (!(Entry.Type & map_type::Always))
        Size = B.CreateSelect(IsPresent, B.getInt64(0), Size);
    }
    Bytes = B.CreateAdd(Size, Bytes);
  }
  return Bytes;
}

Value *CopyIn::createUses(IRBuilderBase &B, Value *Request,
                          AddressRange Range) const {
  Value *Any = B.getFalse();
  for (auto [I, Entry] : enumerate(Entries)) {
    auto Add = [&](unsigned Array, Value *Size) {
      Value *Start = createLoad(B, Request, Array, I);
      Any = B.CreateOr(AddressRange::create(B, Start, Size).overlaps(B, Range),
                       Any);
    };
    Value *Size = createLoad(B, Request, data_call::Sizes, I);
    Add(data_call::Begins, Size);
    // The runtime reads a pointer to attach it. The size of an entry that only
    // attaches is that of the pointer's descriptor.
    if (Entry.HasPointer)
      Add(data_call::Bases,
          Entry.Type & map_type::Pointee ? B.getInt64(SlotBytes) : Size);
  }
  return Any;
}
