//===- Maps.cpp - What a launch maps --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/Maps.h"
#include "OpenMP/DataCalls.h"
#include "OpenMP/Signature.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;
using map_type::Flags;

static constexpr StringLiteral ParametersAttribute = "slipstream-parameters";
/// LLVM 19 has no name for it.
static constexpr uint64_t AttachFlag = 0x4000;
static constexpr unsigned ParentShift = 48;

namespace {
/// All that is ever written to a local, by offset.
class Contents {
public:
  explicit Contents(Value *Address) {
    Value *Object = Address ? Address->stripPointerCasts() : nullptr;
    if (auto *Local = dyn_cast_or_null<AllocaInst>(Object)) {
      DL = &Local->getDataLayout();
      IsKnown = collect(*Local, 0);
    } else if (auto *Table = dyn_cast_or_null<GlobalVariable>(Object)) {
      DL = &Table->getParent()->getDataLayout();
      IsKnown = takeInitial(Table);
    }
  }

  /// The one value of type \p Ty there, or null.
  Value *get(int64_t Offset, Type *Ty) const {
    if (!IsKnown)
      return nullptr;
    if (auto Found = Stored.find(Offset); Found != Stored.end())
      return Found->second && Found->second->getType() == Ty ? Found->second
                                                             : nullptr;
    if (Initial)
      return ConstantFoldLoadFromConst(Initial, Ty, APInt(64, Offset), *DL);
    return IsCleared ? Constant::getNullValue(Ty) : nullptr;
  }

private:
  bool takeInitial(Value *Source) {
    auto *Table = dyn_cast<GlobalVariable>(Source);
    if (!Table || !Table->isConstant() || !Table->hasDefinitiveInitializer())
      return false;
    Initial = Table->getInitializer();
    return true;
  }

  bool collect(Value &Address, int64_t Offset) {
    return all_of(Address.users(), [&](User *U) {
      if (auto *GEP = dyn_cast<GEPOperator>(U)) {
        APInt More(64, 0);
        return GEP->accumulateConstantOffset(*DL, More) &&
               collect(*GEP, Offset + More.getSExtValue());
      }
      if (auto *Store = dyn_cast<StoreInst>(U)) {
        Value *V = Store->getValueOperand();
        if (V == &Address)
          return true;
        auto [Slot, IsNew] = Stored.try_emplace(Offset, V);
        if (Slot->second != V)
          Slot->second = nullptr;
        return DL->getTypeStoreSize(V->getType()) <= SlotBytes ||
               V->getType()->isArrayTy();
      }
      if (auto *Clear = dyn_cast<MemSetInst>(U))
        return IsCleared = match(Clear->getValue(), m_Zero());
      if (auto *Copy = dyn_cast<MemCpyInst>(U))
        return Offset == 0 && takeInitial(Copy->getSource());
      return isa<LoadInst, CallInst>(U);
    });
  }

  const DataLayout *DL = nullptr;
  DenseMap<int64_t, Value *> Stored;
  Constant *Initial = nullptr;
  bool IsKnown = false, IsCleared = false;
};
} // namespace

std::optional<uint64_t> MapEntry::getConstantSize() const {
  const auto *Bytes = dyn_cast_or_null<ConstantInt>(Size);
  return Bytes ? std::optional(Bytes->getZExtValue()) : std::nullopt;
}

static StringRef getPeculiarity(uint64_t Type, bool HasMembers) {
  auto Has = [&](Flags Flag) { return Type & to_underlying(Flag); };
  if (Has(Flags::OMP_MAP_ALWAYS))
    return "its map says 'always'";
  if (Has(Flags::OMP_MAP_PRESENT))
    return "its map says 'present'";
  if (Has(Flags::OMP_MAP_CLOSE))
    return "its map says 'close'";
  if (Has(Flags::OMP_MAP_OMPX_HOLD))
    return "its map says 'ompx_hold'";
  if (Has(Flags::OMP_MAP_PRIVATE))
    return "it is firstprivate";
  if (HasMembers || Has(Flags::OMP_MAP_LITERAL) ||
      (Has(Flags::OMP_MAP_MEMBER_OF) && !Has(Flags::OMP_MAP_PTR_AND_OBJ)))
    return "it is part of a struct that is mapped member by member";
  return "";
}

static bool isFamiliar(uint64_t Type) {
  uint64_t Known = to_underlying(
      Flags::OMP_MAP_TO | Flags::OMP_MAP_FROM | Flags::OMP_MAP_ALWAYS |
      Flags::OMP_MAP_PTR_AND_OBJ | Flags::OMP_MAP_TARGET_PARAM |
      Flags::OMP_MAP_PRIVATE | Flags::OMP_MAP_LITERAL |
      Flags::OMP_MAP_IMPLICIT | Flags::OMP_MAP_CLOSE | Flags::OMP_MAP_PRESENT |
      Flags::OMP_MAP_OMPX_HOLD | Flags::OMP_MAP_MEMBER_OF);
  return !(Type & ~(Known | AttachFlag));
}

/// clang writes ";name;file;line;column;;", and flang has the file first.
static StringRef getVariableName(StringRef Location) {
  auto [First, Rest] = Location.drop_front(!Location.empty()).split(';');
  StringRef Second = Rest.split(';').first;
  // A Fortran name has no dot, and a source file does.
  if (!First.contains('.') || Second.contains('.'))
    return First;
  return Second == "unknown" ? "" : Second;
}

static void classify(MapEntry &Entry, bool HasMembers) {
  Entry.HasPointer =
      Entry.Type & (to_underlying(Flags::OMP_MAP_PTR_AND_OBJ) | AttachFlag);
  Entry.IsMember = Entry.Type >> ParentShift;
  Entry.Peculiarity = getPeculiarity(Entry.Type, HasMembers);
  if (Entry.Type & map_type::Literal && !Entry.HasPointer)
    Entry.Kind = MapEntry::Literal;
  else if (Entry.Type & AttachFlag)
    // With a private copy, the pointer is translated even if it is not mapped.
    Entry.Kind = Entry.Type & to_underlying(Flags::OMP_MAP_PRIVATE)
                     ? MapEntry::Special
                     : MapEntry::Attachment;
  else if (Entry.Peculiarity.empty())
    Entry.Kind = MapEntry::Section;
}

static bool readEntries(const ConstantInt &Count, Value *BeginArray,
                        Value *SizeArray, Value *TypeArray, Value *NameArray,
                        SmallVectorImpl<MapEntry> &Entries) {
  Type *I64 = Type::getInt64Ty(Count.getContext()),
       *Ptr = PointerType::getUnqual(Count.getContext());
  Contents Begins(BeginArray), Sizes(SizeArray), Names(NameArray);
  Contents Types(dyn_cast_or_null<GlobalVariable>(TypeArray));
  DenseSet<uint64_t> Parents;
  unsigned Parameter = 0;
  for (uint64_t I = 0; I != Count.getZExtValue(); ++I) {
    auto Offset = static_cast<int64_t>(I * SlotBytes);
    auto *Type = dyn_cast_or_null<ConstantInt>(Types.get(Offset, I64));
    if (!Type || !isFamiliar(Type->getZExtValue()))
      return false;
    MapEntry &Entry = Entries.emplace_back();
    Entry.Type = Type->getZExtValue();
    Parents.insert(Entry.Type >> ParentShift);
    if (Entry.Type & map_type::Parameter)
      Entry.Parameter = ++Parameter;
    Entry.Begin = Begins.get(Offset, Ptr);
    Entry.Size = Sizes.get(Offset, I64);
    if (Value *Name = Names.get(Offset, Ptr);
        Name && getConstantStringInfo(Name, Entry.Name))
      Entry.Name = getVariableName(Entry.Name);
  }
  for (auto [I, Entry] : enumerate(Entries))
    classify(Entry, Parents.contains(I + 1));
  return true;
}

std::optional<SmallVector<MapEntry>>
slipstream::readDataEntries(const CallBase &Call) {
  using namespace data_call;
  SmallVector<MapEntry> Entries;
  if (!Call.getCalledOperand()->getName().starts_with("__tgt_target_data_") ||
      Call.arg_size() <= Mappers ||
      !isa<ConstantInt>(Call.getArgOperand(Count)) ||
      !isa<ConstantPointerNull>(Call.getArgOperand(Mappers)) ||
      !readEntries(*cast<ConstantInt>(Call.getArgOperand(Count)),
                   Call.getArgOperand(Begins), Call.getArgOperand(Sizes),
                   Call.getArgOperand(Types), Call.getArgOperand(Names),
                   Entries))
    return std::nullopt;
  return Entries;
}

SmallVector<MapEntry> slipstream::getCopiedEntries(const CallBase &Call) {
  StringRef Name = Call.getCalledOperand()->getName();
  auto Entries = readDataEntries(Call).value_or(SmallVector<MapEntry>());
  // Both ends of a `target data` have all its entries.
  erase_if(Entries, [&](const MapEntry &Entry) {
    bool IsSent = Entry.Type & map_type::To;
    return !Entry.isCopied() || Name.contains(IsSent ? "_end_" : "_begin_");
  });
  return Entries;
}

std::optional<SmallVector<MapEntry>>
slipstream::getUpdatedEntries(const CallBase &Call) {
  if (Call.getCalledOperand()->getName() != data_call::UpdateName)
    return std::nullopt;
  auto Entries = readDataEntries(Call);
  auto IsKnown = [](const MapEntry &Entry) {
    return Entry.Begin && Entry.Size;
  };
  return Entries && all_of(*Entries, IsKnown) ? Entries : std::nullopt;
}

std::optional<LaunchMaps> LaunchMaps::read(const LaunchSite &Site) {
  IRBuilder<> B(Site.getCall().getContext());
  if (!isa<CallInst>(Site.getCall()) ||
      Site.getCall().getDataLayout().getPointerSize() != SlotBytes ||
      Site.getDevice()->getType() != B.getInt64Ty())
    return std::nullopt;
  Contents Fields(Site.getArguments());
  auto Get = [&](LaunchSite::Field Index) {
    return Fields.get(
        static_cast<int64_t>(Site.getOffset(Index)),
        Site.getArguments()->getAllocatedType()->getStructElementType(Index));
  };
  auto *Count = dyn_cast_or_null<ConstantInt>(Get(LaunchSite::CountField));
  auto *Options = dyn_cast_or_null<ConstantInt>(Get(LaunchSite::FlagsField));
  Value *Mappers = Get(LaunchSite::MappersField);
  LaunchMaps Maps(Site);
  // Bit 0 is `nowait`; the others change how arguments are passed.
  if (!Count || !Options || Options->uge(2) || !Mappers ||
      !readEntries(*Count, Get(LaunchSite::PointersField),
                   Get(LaunchSite::SizesField), Get(LaunchSite::TypesField),
                   Get(LaunchSite::NamesField), Maps.Entries) ||
      (Maps.isEdited() && !Maps.restoreParameters()))
    return std::nullopt;
  Maps.HasMapper = !isa<ConstantPointerNull>(Mappers);
  Maps.MayNotWait = Options->isOne();
  return Maps;
}

bool LaunchMaps::isEdited() const {
  return Site.getCall().hasFnAttr(ParametersAttribute);
}

void LaunchMaps::markEdited() const {
  auto Print = [](const MapEntry &Entry) { return utostr(Entry.Parameter); };
  CallBase &Call = Site.getCall();
  Call.addFnAttr(Attribute::get(Call.getContext(), ParametersAttribute,
                                join(map_to_vector(Entries, Print), ",")));
}

bool LaunchMaps::restoreParameters() {
  StringRef Rest =
      Site.getCall().getFnAttr(ParametersAttribute).getValueAsString();
  for (MapEntry &Entry : Entries) {
    Entry.Parameter = 0;
    Entry.IsAdded = Rest.empty();
    if (!Entry.IsAdded && Rest.consumeInteger(10, Entry.Parameter))
      return false;
    Rest.consume_front(",");
  }
  return Rest.empty();
}

Value *LaunchMaps::createLiteralLoad(IRBuilderBase &B, unsigned Index) const {
  for (auto [I, Entry] : enumerate(Entries))
    if (Index && Entry.Parameter == Index && Entry.Kind == MapEntry::Literal) {
      Value *Slots = B.CreateLoad(
          B.getPtrTy(), Site.createField(B, LaunchSite::PointersField));
      return B.CreateLoad(B.getInt64Ty(),
                          B.CreateConstInBoundsGEP1_64(B.getPtrTy(), Slots, I));
    }
  return nullptr;
}

SmallVector<BasicBlock *, 1> LaunchMaps::getFallbacks() const {
  SmallVector<BasicBlock *, 1> Fallbacks;
  for (User *U : Site.getCall().users()) {
    auto *Test = dyn_cast<ICmpInst>(U);
    if (!Test || !Test->isEquality() || !match(Test->getOperand(1), m_Zero()))
      continue;
    unsigned Failed = Test->getPredicate() == ICmpInst::ICMP_EQ ? 1 : 0;
    for (User *Decision : Test->users())
      if (auto *Branch = dyn_cast<BranchInst>(Decision);
          Branch && Branch->getSuccessor(Failed)->getSinglePredecessor())
        Fallbacks.push_back(Branch->getSuccessor(Failed));
  }
  return Fallbacks;
}

void LaunchMaps::createTypesStore(IRBuilderBase &B, Value *Types) const {
  B.CreateStore(Types, Site.createField(B, LaunchSite::TypesField));
}

MapArrays::MapArrays(IRBuilderBase &B, Value *Arguments) : B(B) {
  StructType *Ty = LaunchSite::getArgumentsType(B.getContext());
  auto Load = [&](LaunchSite::Field Index, StringRef Name) {
    return B.CreateLoad(Ty->getElementType(Index),
                        B.CreateStructGEP(Ty, Arguments, Index), Name);
  };
  Count = B.CreateZExt(Load(LaunchSite::CountField, "count"), B.getInt64Ty());
  Bases = Load(LaunchSite::BasesField, "bases");
  Begins = Load(LaunchSite::PointersField, "begins");
  Sizes = Load(LaunchSite::SizesField, "sizes");
  Names = Load(LaunchSite::NamesField, "names");
}

/// The unused bytes of a literal are undefined.
static Value *createSlotLoad(IRBuilderBase &B, Value *Array, Value *Index) {
  return B.CreateFreeze(B.CreateLoad(
      B.getInt64Ty(), B.CreateInBoundsGEP(B.getInt64Ty(), Array, Index)));
}

Value *MapArrays::createBase(Value *Index) const {
  return createSlotLoad(B, Bases, Index);
}

Value *MapArrays::createBegin(Value *Index) const {
  return createSlotLoad(B, Begins, Index);
}

Value *MapArrays::createSize(Value *Index) const {
  return createSlotLoad(B, Sizes, Index);
}

Value *MapArrays::createNames(Value *Index) const {
  Value *Own = B.CreateGEP(B.getPtrTy(), Names, Index);
  return B.CreateSelect(B.CreateIsNull(Names), Names, Own);
}

bool slipstream::describesLaunch(const AllocaInst &Local) {
  auto IsListed = [&](const User *U) {
    const auto *Store = dyn_cast<StoreInst>(U);
    return Store && Store->getValueOperand() == &Local &&
           LaunchSite::isArguments(
               *getUnderlyingObject(Store->getPointerOperand()));
  };
  return LaunchSite::isArguments(Local) || any_of(Local.users(), IsListed);
}

bool slipstream::startsTasks(const Module &M) {
  return M.getFunction(TaskStarter);
}

bool slipstream::isTimerQuery(const CallBase &Call) {
  StringRef Name = Call.getCalledOperand()->getName();
  return Name == "omp_get_wtime" || Name == "omp_get_wtick";
}

StringRef slipstream::getHostConstructName(const CallBase &Call) {
  return StringSwitch<StringRef>(Call.getCalledOperand()->getName())
      .StartsWith("__tgt_target_data_update", "target update")
      .StartsWith("__tgt_target_data", "target data")
      .StartsWith("__tgt_target", "target")
      .StartsWith("__kmpc_fork_teams", "teams")
      .StartsWith("__kmpc_fork", "parallel")
      .StartsWith("__kmpc_omp_target_task", "target nowait")
      .StartsWith("__kmpc_omp_task", "task")
      .Default("");
}

std::optional<SourcePlace>
slipstream::readConstructPlace(const CallBase &Call) {
  constexpr int64_t SourceOffset = 16;
  if (getHostConstructName(Call).empty() || Call.arg_empty())
    return {};
  LLVMContext &Context = Call.getContext();
  Value *Source = Contents(Call.getArgOperand(0))
                      .get(SourceOffset, PointerType::getUnqual(Context));
  // It reads ";file;function;line;column;;".
  StringRef Text;
  SmallVector<StringRef, 8> Parts;
  if (Source && getConstantStringInfo(Source, Text))
    Text.split(Parts, ';');
  unsigned Line = 0, Column = 0;
  if (Parts.size() < 5 || Parts[3].getAsInteger(10, Line) ||
      Parts[4].getAsInteger(10, Column) || !Line)
    return {};
  return SourcePlace{Parts[1], Line, Column};
}

DebugLoc slipstream::getConstructPlace(const CallBase &Call) {
  DISubprogram *Scope = Call.getFunction()->getSubprogram();
  std::optional<SourcePlace> Place = readConstructPlace(Call);
  if (!Scope || getHostConstructName(Call).empty())
    return {};
  // flang tells the runtime nothing, but gives the call a location.
  if (!Place)
    return Call.getDebugLoc();
  LLVMContext &Context = Call.getContext();
  // Spelled as in debug information, so that opt-viewer sees one file.
  StringRef Name = Place->File;
  if (!Scope->getDirectory().empty())
    Name.consume_front((Scope->getDirectory() + "/").str());
  DIFile *File = DIFile::get(Context, Name, Scope->getDirectory());
  return DILocation::get(Context, Place->Line, Place->Column,
                         DILexicalBlockFile::get(Context, Scope, File, 0));
}
