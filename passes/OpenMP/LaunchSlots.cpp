//===- LaunchSlots.cpp - The map arrays of a launch -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/LaunchSlots.h"
#include "OpenMP/DataCalls.h"
#include "OpenMP/Signature.h"
#include "Support/HelperBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace slipstream;

static uint64_t getMemberBits(unsigned Parent) {
  return uint64_t{Parent + 1} << countr_zero(map_type::MemberOf);
}

static const Constant *getConstantElement(const Value *Array, unsigned Index) {
  const auto *Variable = dyn_cast<GlobalVariable>(Array->stripPointerCasts());
  return Variable && Variable->isConstant() &&
                 Variable->hasDefinitiveInitializer()
             ? Variable->getInitializer()->getAggregateElement(Index)
             : nullptr;
}

/// In each release's layout, the offloading entry for requirements has no
/// address, and ends its integers with their flags.
bool slipstream::requiresUnifiedMemory(const Module &M) {
  constexpr uint64_t UnifiedMemoryFlag = 8;
  return any_of(M.globals(), [](const GlobalVariable &Entry) {
    if (!Entry.getSection().contains("_entries") || !Entry.hasInitializer())
      return false;
    const Value *Address = nullptr;
    uint64_t Requirements = 0;
    for (const Value *Field : Entry.getInitializer()->operand_values())
      if (const auto *Number = dyn_cast<ConstantInt>(Field))
        Requirements = Number->getLimitedValue();
      else if (!Address)
        Address = Field;
    return isa_and_present<ConstantPointerNull>(Address) &&
           (Requirements & UnifiedMemoryFlag);
  });
}

std::optional<LaunchSlots> LaunchSlots::read(const LaunchSite &Site) {
  std::optional<LaunchMaps> Maps = LaunchMaps::read(Site);
  if (!Maps || Maps->entries().empty() || Maps->hasMapper() ||
      Maps->isEdited() || Site.getCall().getDataLayout().isBigEndian())
    return std::nullopt;
  LaunchSlots Slots(*Maps);
  for (unsigned Index :
       seq<unsigned>(LaunchSite::CountField, Slots.Stores.size())) {
    Slots.Stores[Index] =
        Site.findFieldStore(static_cast<LaunchSite::Field>(Index));
    if (!Slots.Stores[Index])
      return std::nullopt;
  }
  for (auto [Index, Entry] : enumerate(Maps->entries())) {
    Slots.Entries.push_back({Entry.Type});
    if (Entry.Parameter)
      Slots.Feeds.push_back(Index);
  }
  Value *Names = Slots.getArray(LaunchSite::NamesField);
  if (!isa<ConstantPointerNull>(Names) &&
      !getConstantElement(Names, Slots.size() - 1))
    return std::nullopt;
  return Slots;
}

Value *LaunchSlots::getArray(LaunchSite::Field Index) const {
  return Stores[Index]->getValueOperand();
}

std::array<const Value *, 2> LaunchSlots::getArrays() const {
  return {getArray(LaunchSite::BasesField)->stripPointerCasts(),
          getArray(LaunchSite::PointersField)->stripPointerCasts()};
}

SmallVector<unsigned> LaunchSlots::getCaptures(unsigned Closure) const {
  SmallVector<unsigned> Captures;
  for (auto [Index, Member] : enumerate(Entries))
    if (Member.Type == (getMemberBits(Closure) | map_type::Pointee |
                        map_type::Literal | map_type::Implicit))
      Captures.push_back(Index);
  return Captures;
}

LaunchSlots::Passing LaunchSlots::getPassing(unsigned Entry) const {
  size_t Members = count_if(Entries, [&](const Slot &Member) {
    return (Member.Type & map_type::MemberOf) == getMemberBits(Entry);
  });
  if (Members != getCaptures(Entry).size())
    return Passing::Other;
  switch (Entries[Entry].Type & ~(map_type::Parameter | map_type::Implicit)) {
  case map_type::Literal:
    return Passing::Literal;
  case map_type::Private | map_type::To:
    return Passing::Private;
  case map_type::To:
    return Passing::To;
  case map_type::To | map_type::From:
    return Passing::ToFrom;
  default:
    return Passing::Other;
  }
}

StoreInst *LaunchSlots::findElementStore(LaunchSite::Field Index,
                                         unsigned Entry) const {
  const Value *Array = getArray(Index)->stripPointerCasts();
  return isa<AllocaInst>(Array)
             ? Original.getSite().findStore(Array, Entry * SlotBytes)
             : nullptr;
}

StoreInst *LaunchSlots::findBaseStore(unsigned Entry) const {
  return findElementStore(LaunchSite::BasesField, Entry);
}

StoreInst *LaunchSlots::findPointerStore(unsigned Entry) const {
  return findElementStore(LaunchSite::PointersField, Entry);
}

Value *LaunchSlots::createElement(IRBuilderBase &B, LaunchSite::Field Index,
                                  unsigned Entry) const {
  if (StoreInst *Store = findElementStore(Index, Entry))
    return Store->getValueOperand();
  Type *Ty = B.getPtrTy();
  if (Index == LaunchSite::SizesField) {
    if (std::optional<uint64_t> Size = findSize(Entry))
      return B.getInt64(*Size);
    Ty = B.getInt64Ty();
  }
  return B.CreateLoad(Ty,
                      B.CreateConstInBoundsGEP1_64(Ty, getArray(Index), Entry));
}

Value *LaunchSlots::createBase(IRBuilderBase &B, unsigned Entry) const {
  return createElement(B, LaunchSite::BasesField, Entry);
}

Value *LaunchSlots::createPointer(IRBuilderBase &B, unsigned Entry) const {
  return createElement(B, LaunchSite::PointersField, Entry);
}

Value *LaunchSlots::createSize(IRBuilderBase &B, unsigned Entry) const {
  return createElement(B, LaunchSite::SizesField, Entry);
}

Value *LaunchSlots::createDevice(IRBuilderBase &B) const {
  return createDeviceNumber(B, Original.getSite().getDevice());
}

void LaunchSlots::erase(unsigned Entry) {
  SmallVector<unsigned> Erased = getCaptures(Entry);
  Erased.push_back(Entry);
  LLVMContext &Context = Original.getSite().getCall().getContext();
  Constant *Null = ConstantPointerNull::get(PointerType::getUnqual(Context));
  for (unsigned Index : Erased)
    Entries[Index] = {map_type::Literal, Null, Null,
                      ConstantInt::get(Type::getInt64Ty(Context), 0)};
}

void LaunchSlots::dropParameter(unsigned Entry) {
  // A literal keeps its value, which may say how much the kernel fills.
  if (Entries[Entry].Type & map_type::Private)
    return erase(Entry);
  // The runtime finds a closure by its place among the parameters.
  for (unsigned Capture : getCaptures(Entry))
    erase(Capture);
  Entries[Entry].Type &= ~map_type::Parameter;
}

void LaunchSlots::replaceObject(unsigned Entry, Value *Address) {
  Entries[Entry].Base = Entries[Entry].Pointer = Address;
}

void LaunchSlots::addLiteral(Value *Bits) {
  Entries.push_back({map_type::Parameter | map_type::Literal, Bits, Bits,
                     ConstantInt::get(Bits->getType(), SlotBytes)});
}

void LaunchSlots::addBytes(Value *Address, uint64_t Bytes) {
  Objects.push_back({size(), Address, Bytes});
  Value *Size =
      ConstantInt::get(Type::getInt64Ty(Address->getContext()), SlotBytes);
  Entries.append(countSlots(Bytes), {map_type::Parameter | map_type::Literal,
                                     nullptr, nullptr, Size});
}

void LaunchSlots::addLookUp(Value *Address) {
  Entries.push_back(
      {map_type::Parameter | map_type::Implicit, Address, Address,
       ConstantInt::get(Type::getInt64Ty(Address->getContext()), 0)});
}

void LaunchSlots::addCopyBack(Value *Base, Value *Begin, Value *Bytes) {
  Entries.push_back({map_type::Parameter | map_type::From | map_type::Always,
                     Base, Begin, Bytes});
}

static Constant *createConstantArray(IRBuilderBase &B,
                                     ArrayRef<Constant *> Elements,
                                     const Twine &Name) {
  auto *Ty = ArrayType::get(Elements.front()->getType(), Elements.size());
  auto *Array = new GlobalVariable(
      *B.GetInsertBlock()->getModule(), Ty, /*isConstant=*/true,
      GlobalValue::PrivateLinkage, ConstantArray::get(Ty, Elements), Name);
  Array->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  return Array;
}

Value *LaunchSlots::createArray(IRBuilderBase &B, LaunchSite::Field Index,
                                Value *Slot::*Edited) const {
  SmallVector<Value *> Elements;
  for (auto [Number, Entry] : enumerate(Entries))
    Elements.push_back(Entry.*Edited || Number >= countOriginalEntries()
                           ? Entry.*Edited
                           : createElement(B, Index, Number));
  bool IsSizes = Index == LaunchSite::SizesField;
  Constant *Fixed = nullptr;
  if (IsSizes) {
    SmallVector<Constant *> Sizes;
    for (Value *&Size : Elements)
      Sizes.push_back(isa<ConstantInt>(Size)
                          ? cast<Constant>(std::exchange(Size, nullptr))
                          : B.getInt64(0));
    Fixed = createConstantArray(B, Sizes, ".offload_sizes");
    if (all_of(Elements, [](Value *Size) { return !Size; }))
      return Fixed;
  }

  Type *Ty = IsSizes ? static_cast<Type *>(B.getInt64Ty()) : B.getPtrTy();
  Value *Array = createEntryAlloca(*B.GetInsertBlock()->getParent(),
                                   ArrayType::get(Ty, size()),
                                   IsSizes ? "sizes" : "slots");
  auto GetElement = [&](unsigned Number) {
    return B.CreateConstInBoundsGEP1_64(Ty, Array, Number);
  };
  if (IsSizes)
    B.CreateMemCpy(Array, Align(SlotBytes), Fixed, Align(SlotBytes),
                   size() * SlotBytes);
  else
    for (const CopiedBytes &Object : Objects)
      B.CreateMemCpy(GetElement(Object.FirstEntry), Align(SlotBytes),
                     Object.Address, Align(1), Object.Bytes);
  for (auto [Number, Element] : enumerate(Elements))
    if (Element)
      B.CreateStore(Element, GetElement(Number));
  return Array;
}

void LaunchSlots::write(IRBuilderBase &B) const {
  SmallVector<Constant *> Types, Names;
  Value *OldNames = getArray(LaunchSite::NamesField);
  for (auto [Number, Entry] : enumerate(Entries)) {
    Types.push_back(B.getInt64(Entry.Type));
    const Constant *Name = Number < countOriginalEntries()
                               ? getConstantElement(OldNames, Number)
                               : nullptr;
    Names.push_back(Name ? const_cast<Constant *>(Name)
                         : Constant::getNullValue(B.getPtrTy()));
  }
  std::pair<LaunchSite::Field, Value *> Fields[] = {
      {LaunchSite::CountField, B.getInt32(size())},
      {LaunchSite::BasesField,
       createArray(B, LaunchSite::BasesField, &Slot::Base)},
      {LaunchSite::PointersField,
       createArray(B, LaunchSite::PointersField, &Slot::Pointer)},
      {LaunchSite::SizesField,
       createArray(B, LaunchSite::SizesField, &Slot::Size)},
      {LaunchSite::TypesField,
       createConstantArray(B, Types, ".offload_maptypes")},
      {LaunchSite::NamesField,
       isa<ConstantPointerNull>(OldNames)
           ? OldNames
           : createConstantArray(B, Names, ".offload_mapnames")}};
  for (auto [Index, Array] : Fields)
    Stores[Index]->setOperand(0, Array);
  Original.markEdited();
}
