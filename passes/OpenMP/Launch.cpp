//===- Launch.cpp - The host's launch of a kernel -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/Launch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace slipstream;

static constexpr unsigned TeamsOperand = 2, ThreadsOperand = 3,
                          RegionIdOperand = 4, ArgumentsOperand = 5;

/// Version 3 of the runtime's kernel arguments.
static bool isArgumentsType(Type *Ty) {
  IRBuilder<> B(Ty->getContext());
  Type *I32 = B.getInt32Ty(), *I64 = B.getInt64Ty(), *Ptr = B.getPtrTy();
  Type *Shape = ArrayType::get(I32, 3);
  auto *Struct = dyn_cast<StructType>(Ty);
  return Struct && Struct->isLayoutIdentical(
                       StructType::get(I32, I32, Ptr, Ptr, Ptr, Ptr, Ptr, Ptr,
                                       I64, I64, Shape, Shape, I32));
}

/// The layout of an entry differs between releases, but in each the name
/// follows the region id.
bool LaunchSite::readEntry() {
  for (Use &U : RegionId->uses()) {
    auto *Fields = dyn_cast<ConstantStruct>(U.getUser());
    if (!Fields || !Fields->hasOneUse())
      continue;
    Entry = dyn_cast<GlobalVariable>(Fields->user_back());
    Name = dyn_cast_or_null<GlobalVariable>(
        Fields->getAggregateElement(U.getOperandNo() + 1));
    if (Entry && Entry->getSection().contains("_entries") && Name &&
        getConstantStringInfo(Name, Symbol))
      return true;
  }
  return false;
}

std::vector<LaunchSite> LaunchSite::collect(Module &M) {
  std::vector<LaunchSite> Sites;
  Function *Routine = M.getFunction("__tgt_target_kernel");
  if (!Routine || Routine->arg_size() != ArgumentsOperand + 1)
    return Sites;
  for (User *U : Routine->users()) {
    LaunchSite Site;
    Site.Call = dyn_cast<CallBase>(U);
    if (!Site.Call || Site.Call->getCalledFunction() != Routine)
      continue;
    Site.RegionId =
        dyn_cast<GlobalVariable>(Site.Call->getArgOperand(RegionIdOperand));
    Site.Arguments =
        dyn_cast<AllocaInst>(Site.Call->getArgOperand(ArgumentsOperand));
    if (Site.RegionId && Site.Arguments &&
        isArgumentsType(Site.Arguments->getAllocatedType()) && Site.readEntry())
      Sites.push_back(Site);
  }
  // Uses are listed last first.
  std::reverse(Sites.begin(), Sites.end());
  return Sites;
}

Value *LaunchSite::createField(IRBuilderBase &B, unsigned Index) const {
  return B.CreateStructGEP(Arguments->getAllocatedType(), Arguments, Index);
}

Value *LaunchSite::createTripCountLoad(IRBuilderBase &B) const {
  return B.CreateLoad(B.getInt64Ty(), createField(B, TripCountField), "trips");
}

void LaunchSite::createTripCountStore(IRBuilderBase &B, Value *Count) const {
  B.CreateStore(Count, createField(B, TripCountField));
}

StoreInst *LaunchSite::findStore(const Value *Base, uint64_t Offset) const {
  for (Instruction *I = Call->getPrevNode(); I; I = I->getPrevNode()) {
    int64_t Found = 0;
    if (auto *Store = dyn_cast<StoreInst>(I);
        Store &&
        GetPointerBaseWithConstantOffset(Store->getPointerOperand(), Found,
                                         Call->getDataLayout()) == Base &&
        static_cast<uint64_t>(Found) == Offset)
      return Store;
  }
  return nullptr;
}

StoreInst *LaunchSite::findFieldStore(Field Index) const {
  auto *Ty = cast<StructType>(Arguments->getAllocatedType());
  return findStore(
      Arguments,
      Call->getDataLayout().getStructLayout(Ty)->getElementOffset(Index));
}

const ConstantDataArray *LaunchSite::findMapTypes() const {
  const StoreInst *Store = findFieldStore(TypesField);
  const auto *Types =
      Store ? dyn_cast<GlobalVariable>(Store->getValueOperand()) : nullptr;
  return Types && Types->isConstant() && Types->hasDefinitiveInitializer() &&
                 Types->getValueType()->isArrayTy() &&
                 Types->getValueType()->getArrayElementType()->isIntegerTy(64)
             ? dyn_cast<ConstantDataArray>(Types->getInitializer())
             : nullptr;
}

Value *LaunchSite::createLiteralLoad(IRBuilderBase &B, unsigned Index) const {
  using Flags = omp::OpenMPOffloadMappingFlags;
  const ConstantDataArray *Types = findMapTypes();
  // Parameter 0 is the runtime's own, and not every entry is a parameter.
  unsigned Parameter = 0;
  for (unsigned Slot = 0; Types && Slot != Types->getNumElements(); ++Slot) {
    auto Has = [&](Flags Flag) {
      return Types->getElementAsInteger(Slot) & to_underlying(Flag);
    };
    if (!Has(Flags::OMP_MAP_TARGET_PARAM) || ++Parameter != Index ||
        !Has(Flags::OMP_MAP_LITERAL))
      continue;
    Value *Slots = B.CreateLoad(B.getPtrTy(), createField(B, PointersField));
    return B.CreateLoad(B.getInt64Ty(), B.CreateConstInBoundsGEP1_64(
                                            B.getPtrTy(), Slots, Slot));
  }
  return nullptr;
}

void LaunchSite::clearTeamCount(IRBuilderBase &B) const {
  B.CreateStore(B.getInt32(0), createField(B, TeamsField));
  Call->setArgOperand(TeamsOperand, B.getInt32(0));
}

void LaunchSite::clearThreadLimit(IRBuilderBase &B) const {
  setThreadLimit(B, B.getInt32(0));
}

void LaunchSite::setThreadLimit(IRBuilderBase &B, Value *Threads) const {
  B.CreateStore(Threads, createField(B, ThreadsField));
  Call->setArgOperand(ThreadsOperand, Threads);
}

bool LaunchSite::leavesShapeOpen() const {
  using namespace PatternMatch;
  return match(Call->getArgOperand(TeamsOperand), m_Zero()) &&
         match(Call->getArgOperand(ThreadsOperand), m_Zero());
}

/// clang gives a location to the code ahead of a launch, but not to the call.
const Instruction *LaunchSite::findPlace() const {
  const Instruction *I = Call;
  while (!I->getDebugLoc() && I->getPrevNode())
    I = I->getPrevNode();
  return I;
}

static GlobalVariable *createLike(GlobalVariable &Model, Constant *Value,
                                  const Twine &Name) {
  auto *Variable =
      new GlobalVariable(*Model.getParent(), Value->getType(),
                         Model.isConstant(), Model.getLinkage(), Value, Name);
  Variable->copyAttributesFrom(&Model);
  return Variable;
}

/// Returns the new entry's region id.
GlobalVariable *LaunchSite::createEntry(StringRef Other,
                                        const Twine &IdName) const {
  GlobalVariable *Id = createLike(
      *RegionId, Constant::getNullValue(RegionId->getValueType()), IdName);
  Constant *Text = ConstantDataArray::getString(Id->getContext(), Other);
  auto *Original = cast<ConstantStruct>(Entry->getInitializer());
  SmallVector<Constant *> Fields;
  for (Value *Field : Original->operands())
    Fields.push_back(Field == RegionId ? Id
                     : Field == Name ? createLike(*Name, Text, Name->getName())
                                     : cast<Constant>(Field));
  createLike(*Entry, ConstantStruct::get(Original->getType(), Fields),
             ".offloading.entry." + Other);
  return Id;
}

void LaunchSite::redirect(StringRef Other) const {
  std::string IdName = ("." + Other + ".region_id").str();
  GlobalVariable *Id = Call->getModule()->getNamedGlobal(IdName);
  Call->setArgOperand(RegionIdOperand, Id ? Id : createEntry(Other, IdName));
}
