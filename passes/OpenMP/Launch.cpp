//===- Launch.cpp - The host's launch of a kernel -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/Launch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral LaunchRoutine = "__tgt_target_kernel";
static constexpr unsigned DeviceOperand = 1, TeamsOperand = 2,
                          ThreadsOperand = 3, RegionIdOperand = 4,
                          ArgumentsOperand = 5;

/// Version 3 of the runtime's kernel arguments.
StructType *LaunchSite::getArgumentsType(LLVMContext &Context) {
  IRBuilder<> B(Context);
  Type *I32 = B.getInt32Ty(), *I64 = B.getInt64Ty(), *Ptr = B.getPtrTy();
  Type *Shape = ArrayType::get(I32, 3);
  return StructType::get(I32, I32, Ptr, Ptr, Ptr, Ptr, Ptr, Ptr, I64, I64,
                         Shape, Shape, I32);
}

static bool isArgumentsType(Type *Ty) {
  auto *Struct = dyn_cast<StructType>(Ty);
  return Struct && Struct->isLayoutIdentical(
                       LaunchSite::getArgumentsType(Ty->getContext()));
}

bool LaunchSite::isArguments(const Value &Local) {
  return isa<AllocaInst>(Local) && any_of(Local.uses(), [](const Use &U) {
           const auto *Call = dyn_cast<CallBase>(U.getUser());
           return Call && U.getOperandNo() == ArgumentsOperand &&
                  Call->getCalledOperand()->getName() == LaunchRoutine;
         });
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
  Function *Routine = M.getFunction(LaunchRoutine);
  IRBuilder<> B(M.getContext());
  Type *I32 = B.getInt32Ty(), *Ptr = B.getPtrTy();
  if (!Routine ||
      Routine->getFunctionType() !=
          FunctionType::get(I32, {Ptr, B.getInt64Ty(), I32, I32, Ptr, Ptr},
                            /*isVarArg=*/false))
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

Value *LaunchSite::getDevice() const {
  return Call->getArgOperand(DeviceOperand);
}

uint64_t LaunchSite::getOffset(Field Index) const {
  auto *Ty = cast<StructType>(Arguments->getAllocatedType());
  return Call->getDataLayout().getStructLayout(Ty)->getElementOffset(Index);
}

Value *LaunchSite::createField(IRBuilderBase &B, Field Index) const {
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
  return findStore(Arguments, getOffset(Index));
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
