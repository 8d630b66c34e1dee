//===- LaunchSlots.cpp - The map arrays of a launch -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/LaunchSlots.h"
#include "OpenMP/Signature.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace slipstream;

using Flags = omp::OpenMPOffloadMappingFlags;
static constexpr uint64_t To = to_underlying(Flags::OMP_MAP_TO),
                          From = to_underlying(Flags::OMP_MAP_FROM),
                          Always = to_underlying(Flags::OMP_MAP_ALWAYS),
                          Attached = to_underlying(Flags::OMP_MAP_PTR_AND_OBJ),
                          Passed = to_underlying(Flags::OMP_MAP_TARGET_PARAM),
                          Private = to_underlying(Flags::OMP_MAP_PRIVATE),
                          Literal = to_underlying(Flags::OMP_MAP_LITERAL),
                          Implicit = to_underlying(Flags::OMP_MAP_IMPLICIT),
                          MemberOf = to_underlying(Flags::OMP_MAP_MEMBER_OF);
static constexpr unsigned DeviceOperand = 1;
static constexpr StringLiteral ParametersAttribute = "slipstream-parameters";

static uint64_t getMemberBits(unsigned Parent) {
  return uint64_t{Parent + 1} << countr_zero(MemberOf);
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
  const ConstantDataArray *Types = Site.findMapTypes();
  CallBase &Call = Site.getCall();
  if (!Types || !isa<CallInst>(Call) || Call.hasFnAttr(ParametersAttribute) ||
      Call.getDataLayout().getPointerSize() != SlotBytes ||
      Call.getDataLayout().isBigEndian())
    return std::nullopt;
  LaunchSlots Slots(Site);
  for (unsigned Index :
       seq<unsigned>(LaunchSite::CountField, Slots.Stores.size()))
    if (!(Slots.Stores[Index] =
              Site.findFieldStore(static_cast<LaunchSite::Field>(Index))))
      return std::nullopt;
  Slots.OriginalCount = Types->getNumElements();
  auto *Count = dyn_cast<ConstantInt>(Slots.getArray(LaunchSite::CountField));
  auto *Options = dyn_cast<ConstantInt>(Slots.getArray(LaunchSite::FlagsField));
  Value *Names = Slots.getArray(LaunchSite::NamesField);
  // Bit 0 is `nowait`; the others change how arguments are passed.
  if (!Count || !Count->equalsInt(Slots.OriginalCount) || !Options ||
      Options->uge(2) ||
      !isa<ConstantPointerNull>(Slots.getArray(LaunchSite::MappersField)) ||
      !(isa<ConstantPointerNull>(Names) ||
        getConstantElement(Names, Slots.OriginalCount - 1)))
    return std::nullopt;
  Slots.MayNotWait = Options->isOne();
  for (unsigned Index : seq(Slots.OriginalCount)) {
    Slots.Entries.push_back({Types->getElementAsInteger(Index)});
    if (Slots.Entries.back().Type & Passed)
      Slots.Feeds.push_back(Index);
  }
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
    if (Member.Type == (getMemberBits(Closure) | Attached | Literal | Implicit))
      Captures.push_back(Index);
  return Captures;
}

LaunchSlots::Passing LaunchSlots::getPassing(unsigned Entry) const {
  size_t Members = count_if(Entries, [&](const MapEntry &Member) {
    return (Member.Type & MemberOf) == getMemberBits(Entry);
  });
  if (Members != getCaptures(Entry).size())
    return Passing::Other;
  switch (Entries[Entry].Type & ~(Passed | Implicit)) {
  case Literal:
    return Passing::Literal;
  case Private | To:
    return Passing::Private;
  case To:
    return Passing::To;
  case To | From:
    return Passing::ToFrom;
  default:
    return Passing::Other;
  }
}

StoreInst *LaunchSlots::findElementStore(LaunchSite::Field Index,
                                         unsigned Entry) const {
  const Value *Array = getArray(Index)->stripPointerCasts();
  return isa<AllocaInst>(Array) ? Site.findStore(Array, Entry * SlotBytes)
                                : nullptr;
}

StoreInst *LaunchSlots::findBaseStore(unsigned Entry) const {
  return findElementStore(LaunchSite::BasesField, Entry);
}

StoreInst *LaunchSlots::findPointerStore(unsigned Entry) const {
  return findElementStore(LaunchSite::PointersField, Entry);
}

/// Sizes are a constant, or a copy of one with a store for each that varies.
std::optional<uint64_t> LaunchSlots::findSize(unsigned Entry) const {
  const Value *Array = getArray(LaunchSite::SizesField)->stripPointerCasts();
  if (isa<AllocaInst>(Array)) {
    const MemCpyInst *Copy = nullptr;
    for (const Instruction *I = &Site.getCall(); I && !Copy;
         I = I->getPrevNode())
      if (auto *Call = dyn_cast<MemCpyInst>(I);
          Call && Call->getDest() == Array)
        Copy = Call;
    if (!Copy || findElementStore(LaunchSite::SizesField, Entry))
      return std::nullopt;
    Array = Copy->getSource();
  }
  const auto *Size =
      dyn_cast_if_present<ConstantInt>(getConstantElement(Array, Entry));
  return Size ? std::optional(Size->getZExtValue()) : std::nullopt;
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
  CallBase &Call = Site.getCall();
  Value *Device =
      B.CreateTrunc(Call.getArgOperand(DeviceOperand), B.getInt32Ty());
  CallInst *Default = B.CreateCall(Call.getModule()->getOrInsertFunction(
      "omp_get_default_device", B.getInt32Ty()));
  Default->setDoesNotThrow();
  return B.CreateSelect(B.CreateICmpEQ(Device, B.getInt32(~0U)), Default,
                        Device, "device");
}

void LaunchSlots::erase(unsigned Entry) {
  SmallVector<unsigned> Erased = getCaptures(Entry);
  Erased.push_back(Entry);
  LLVMContext &Context = Site.getCall().getContext();
  Constant *Null = ConstantPointerNull::get(PointerType::getUnqual(Context));
  for (unsigned Index : Erased)
    Entries[Index] = {Literal, Null, Null,
                      ConstantInt::get(Type::getInt64Ty(Context), 0)};
}

void LaunchSlots::dropParameter(unsigned Entry) {
  if (Entries[Entry].Type & (Literal | Private))
    return erase(Entry);
  // The runtime finds a closure by its place among the parameters.
  for (unsigned Capture : getCaptures(Entry))
    erase(Capture);
  Entries[Entry].Type &= ~Passed;
}

void LaunchSlots::replaceObject(unsigned Entry, Value *Address) {
  Entries[Entry].Base = Entries[Entry].Pointer = Address;
}

void LaunchSlots::addLiteral(Value *Bits) {
  Entries.push_back({Passed | Literal, Bits, Bits,
                     ConstantInt::get(Bits->getType(), SlotBytes)});
}

void LaunchSlots::addBytes(Value *Address, uint64_t Bytes) {
  Objects.push_back({size(), Address, Bytes});
  Value *Size =
      ConstantInt::get(Type::getInt64Ty(Address->getContext()), SlotBytes);
  Entries.append(countSlots(Bytes), {Passed | Literal, nullptr, nullptr, Size});
}

void LaunchSlots::addLookUp(Value *Address) {
  Entries.push_back(
      {Passed | Implicit, Address, Address,
       ConstantInt::get(Type::getInt64Ty(Address->getContext()), 0)});
}

void LaunchSlots::addCopyBack(Value *Base, Value *Begin, Value *Bytes) {
  Entries.push_back({Passed | From | Always, Base, Begin, Bytes});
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
                                Value *MapEntry::*Edited) const {
  SmallVector<Value *> Elements;
  for (auto [Number, Entry] : enumerate(Entries))
    Elements.push_back(Entry.*Edited || Number >= OriginalCount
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
  BasicBlock &Start = B.GetInsertBlock()->getParent()->getEntryBlock();
  Value *Array = IRBuilder<>(&Start, Start.begin())
                     .CreateAlloca(ArrayType::get(Ty, size()), nullptr,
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
    const Constant *Name =
        Number < OriginalCount ? getConstantElement(OldNames, Number) : nullptr;
    Names.push_back(Name ? const_cast<Constant *>(Name)
                         : Constant::getNullValue(B.getPtrTy()));
  }
  std::pair<LaunchSite::Field, Value *> Fields[] = {
      {LaunchSite::CountField, B.getInt32(size())},
      {LaunchSite::BasesField,
       createArray(B, LaunchSite::BasesField, &MapEntry::Base)},
      {LaunchSite::PointersField,
       createArray(B, LaunchSite::PointersField, &MapEntry::Pointer)},
      {LaunchSite::SizesField,
       createArray(B, LaunchSite::SizesField, &MapEntry::Size)},
      {LaunchSite::TypesField,
       createConstantArray(B, Types, ".offload_maptypes")},
      {LaunchSite::NamesField,
       isa<ConstantPointerNull>(OldNames)
           ? OldNames
           : createConstantArray(B, Names, ".offload_mapnames")}};
  for (auto [Index, Array] : Fields)
    Stores[Index]->setOperand(0, Array);

  SmallVector<std::string> Parameters(OriginalCount, "0");
  for (auto [Number, Entry] : enumerate(Feeds))
    Parameters[Entry] = std::to_string(Number + 1);
  Site.getCall().addFnAttr(Attribute::get(B.getContext(), ParametersAttribute,
                                          join(Parameters, ",")));
}
