//===- ReadOnlyLoads.cpp - Loads that no store can change -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/ReadOnlyLoads.h"
#include "Analysis/Selection.h"
#include "Device/Memory/OverlapCheck.h"
#include "OpenMP/Kernel.h"
#include "Support/Remarks.h"
#include "Target/GPUTarget.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-read-only-loads"
/// Marks a loop that has had its check, so that it does not get another.
static constexpr const char *HoistedMark = "slipstream.loop.hoisted";
/// Each load is compared with each written object, so this keeps time linear.
static constexpr unsigned MaxWrittenObjects = 64;
/// Bounds the walk from an address to its object.
static constexpr unsigned MaxSearchDepth = 32;
/// A load saves less than an accumulator. A check is repaid only from this many
/// trips on, and if the loop loses one of this many accesses.
static constexpr unsigned MinTrips = 8, AccessesPerLoad = 3;

namespace {
/// What any thread of a launch may write.
class LaunchWrites {
public:
  /// Fails if that is not known, or if others may write during the launch.
  static std::optional<LaunchWrites> find(Function &Kernel);

  bool mayChange(const LoadInst &Load, BatchAAResults &AA) const;

private:
  bool add(const Instruction &I);
  bool addCall(const CallBase &Call);
  bool addWrite(const Value *Address, MDNode *Type);

  /// Each object with the TBAA tag of a write to it.
  SmallSetVector<std::pair<const Value *, MDNode *>, 8> Written;
  /// Whether threads may wait for each other.
  bool Synchronizes = false;
};
} // namespace

/// Empty if the walk stops short. Alias analysis would take it further, but
/// assume that all threads make the same choices on the way.
static SmallVector<const Value *, 4> getObjects(const Value *Address) {
  SmallVector<const Value *, 4> Objects;
  getUnderlyingObjects(Address, Objects, nullptr, MaxSearchDepth);
  if (any_of(Objects,
             [](const Value *V) { return getUnderlyingObject(V) != V; }))
    return {};
  return Objects;
}

/// Whether \p Object is on the stack or in shared memory.
static bool isLocal(const Value *Object) {
  return isa<AllocaInst>(Object) ||
         Object->getType()->getPointerAddressSpace() ==
             GPUTarget::SharedAddressSpace;
}

/// The TBAA tag of \p Access, if it holds for all of the launch. With flang's,
/// the arguments of a procedure are apart only within one call of it.
static MDNode *getLaunchWideType(const Instruction &Access) {
  MDNode *Tag = Access.getMetadata(LLVMContext::MD_tbaa);
  if (!Tag)
    return nullptr;
  // A scalar type has its name and then its parent.
  auto *Root = dyn_cast<MDNode>(Tag->getOperand(1));
  while (Root && Root->getNumOperands() > 1)
    Root = dyn_cast<MDNode>(Root->getOperand(1));
  auto *Name = Root && Root->getNumOperands()
                   ? dyn_cast<MDString>(Root->getOperand(0))
                   : nullptr;
  StringRef Procedure = Name ? Name->getString() : "";
  if (!Procedure.consume_front("Flang function root "))
    return Tag;
  // An external procedure's symbol is its name and an underscore.
  std::string Owner = getSourceName(Access.getFunction()->getName());
  StringRef OwnerName = StringRef(Owner).rsplit(':').first;
  std::string Wanted = getProcedureName(Procedure.str());
  return OwnerName == Wanted || OwnerName == Wanted + "_" ? Tag : nullptr;
}

bool LaunchWrites::addWrite(const Value *Address, MDNode *Type) {
  SmallVector<const Value *, 4> Objects = getObjects(Address);
  for (const Value *Object : Objects)
    Written.insert({Object, Type});
  return !Objects.empty() && Written.size() <= MaxWrittenObjects;
}

bool LaunchWrites::addCall(const CallBase &Call) {
  Synchronizes |= Call.isConvergent() && !Call.doesNotAccessMemory();
  const Function *Callee = Call.getCalledFunction();
  if (Call.onlyReadsMemory() || (Callee && GPUTarget::isBarrier(*Callee)))
    return true;
  // Shuffles and assumptions claim memory of their own.
  if (isa<IntrinsicInst>(Call) && Call.onlyAccessesInaccessibleMemory())
    return true;
  if (!Call.onlyAccessesArgMemory() ||
      !(isa<MemIntrinsic>(Call) || Call.hasFnAttr(Attribute::NoSync)))
    return false;
  for (auto [N, Operand] : enumerate(Call.args())) {
    if (!Operand->getType()->isPtrOrPtrVectorTy() || Call.onlyReadsMemory(N))
      continue;
    if (Operand->getType()->isVectorTy() || !addWrite(Operand, nullptr))
      return false;
  }
  return true;
}

bool LaunchWrites::add(const Instruction &I) {
  if (I.isVolatile())
    return false;
  if (GPUTarget::isPartOfBarrier(I)) {
    Synchronizes = true;
    return true;
  }
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return addCall(*Call);
  // A relaxed atomic orders nothing.
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return !isStrongerThanMonotonic(Load->getOrdering());
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return !isStrongerThanMonotonic(Store->getOrdering()) &&
           addWrite(Store->getPointerOperand(), getLaunchWideType(I));
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return !isStrongerThanMonotonic(Update->getOrdering()) &&
           addWrite(Update->getPointerOperand(), nullptr);
  if (const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    return !isStrongerThanMonotonic(Swap->getMergedOrdering()) &&
           addWrite(Swap->getPointerOperand(), nullptr);
  return !I.mayWriteToMemory();
}

std::optional<LaunchWrites> LaunchWrites::find(Function &Kernel) {
  LaunchWrites Writes;
  for (const Instruction &I : instructions(Kernel))
    if (!Writes.add(I))
      return std::nullopt;
  return Writes;
}

bool LaunchWrites::mayChange(const LoadInst &Load, BatchAAResults &AA) const {
  auto Anywhere = [&](const Value *Object, MDNode *Type) {
    AAMDNodes Tags;
    Tags.TBAA = Synchronizes ? nullptr : Type;
    return MemoryLocation::getBeforeOrAfter(Object, Tags);
  };
  MDNode *Type = getLaunchWideType(Load);

  SmallVector<const Value *, 4> Objects = getObjects(Load.getPointerOperand());
  for (const Value *Object : Objects) {
    // Such a load gains nothing, and its memory changes hands.
    if (isLocal(Object))
      return true;
    const auto *Parameter = dyn_cast<Argument>(Object);
    bool IsGlobal =
        Load.getPointerAddressSpace() == GPUTarget::GlobalAddressSpace ||
        (Parameter && !Parameter->hasPointeeInMemoryValueAttr());
    for (auto [Other, OtherType] : Written)
      if (!(IsGlobal && isLocal(Other)) &&
          AA.alias(Anywhere(Object, Type), Anywhere(Other, OtherType)) !=
              AliasResult::NoAlias)
        return true;
  }
  return Objects.empty();
}

static bool markLoads(Function &Kernel, FunctionAnalysisManager &FAM) {
  std::optional<LaunchWrites> Writes = LaunchWrites::find(Kernel);
  if (!Writes)
    return false;
  BatchAAResults AA(FAM.getResult<AAManager>(Kernel));
  SmallVector<LoadInst *> Loads;
  for (Instruction &I : instructions(Kernel))
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && Load->isSimple() &&
        Load->getPointerAddressSpace() <= GPUTarget::GlobalAddressSpace &&
        !Load->hasMetadata(LLVMContext::MD_invariant_load) &&
        !Writes->mayChange(*Load, AA))
      Loads.push_back(Load);
  if (Loads.empty())
    return false;

  for (LoadInst *Load : Loads)
    Load->setMetadata(LLVMContext::MD_invariant_load,
                      MDNode::get(Kernel.getContext(), {}));
  FAM.getResult<OptimizationRemarkEmitterAnalysis>(Kernel).emit([&] {
    return OptimizationRemark(DEBUG_TYPE, "ReadOnlyLoads", &Kernel)
           << "marked " << ore::NV("Count", Loads.size())
           << " load(s) of kernel '"
           << ore::NV("Kernel", getSourceName(Kernel.getName()))
           << "' as read-only [ReadOnlyLoads]";
  });
  return true;
}

/// Whether only a chance of overlap with \p Stores keeps \p Load in its loop.
static bool isHeldByDoubt(LoadInst &Load, ArrayRef<Instruction *> Stores,
                          AAResults &AA) {
  bool Doubt = false;
  for (Instruction *Store : Stores) {
    AliasResult Result =
        AA.alias(MemoryLocation::get(&Load), MemoryLocation::get(Store));
    if (Result != AliasResult::NoAlias && Result != AliasResult::MayAlias)
      return false;
    Doubt |= Result == AliasResult::MayAlias;
  }
  return Doubt && !Load.hasMetadata(LLVMContext::MD_invariant_load);
}

static bool hoistLoads(Loop &L, Function &F, FunctionAnalysisManager &FAM) {
  SmallVector<Instruction *> Accesses = OverlapCheck::findAccesses(L);
  SmallVector<Instruction *> Stores(
      make_filter_range(Accesses, IsaPred<StoreInst>));
  if (Stores.empty() || getBooleanLoopAttribute(&L, HoistedMark))
    return false;

  OverlapCheck Check(L, FAM);
  // Each load, with the first that reads the same.
  SmallVector<std::pair<LoadInst *, LoadInst *>> Loads;
  unsigned Count = 0;
  for (Instruction *I : Accesses) {
    auto *Load = dyn_cast<LoadInst>(I);
    if (!Load || !L.isLoopInvariant(Load->getPointerOperand()) ||
        !Check.runsEveryTrip(*Load) ||
        !isHeldByDoubt(*Load, Stores, FAM.getResult<AAManager>(F)))
      continue;
    auto *Same = find_if(Loads, [&](auto Other) {
      return Other.first->getType() == Load->getType() &&
             Other.first->getAAMetadata() == Load->getAAMetadata() &&
             Check.haveSameAddress(*Other.first, *Load);
    });
    if (Same != Loads.end()) {
      Loads.push_back({Load, Same->second});
      continue;
    }
    if (++Count > OverlapCheck::MaxLocations)
      return false;
    Check.addLocation(*Load, Load->getAAMetadata());
    Loads.push_back({Load, Load});
  }
  if (Loads.size() * AccessesPerLoad < Accesses.size() ||
      !all_of(
          Stores, [&](Instruction *I) { return Check.keepApart(*I, Count); }) ||
      !Check.isWorthwhile(Loads.size(), MinTrips))
    return false;

  FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
    return OptimizationRemark(DEBUG_TYPE, "HoistedLoads", L.getStartLoc(),
                              L.getHeader())
           << "read " << ore::NV("Count", Count)
           << " location(s) once instead of at every trip, if a run-time check "
              "finds no overlap [HoistedLoads]";
  });
  Check.create();
  addStringMetadataToLoop(&L, HoistedMark, 1);
  for (auto [Load, First] : Loads) {
    if (Load != First) {
      Load->replaceAllUsesWith(First);
      Load->eraseFromParent();
      continue;
    }
    Load->moveBefore(*L.getLoopPreheader(),
                     L.getLoopPreheader()->getTerminator()->getIterator());
    // Alias scopes may hold for one trip only; types hold everywhere.
    Load->dropUnknownNonDebugMetadata(LLVMContext::MD_tbaa);
    Load->updateLocationAfterHoist();
  }
  FAM.getResult<ScalarEvolutionAnalysis>(F).forgetBlockAndLoopDispositions();
  return true;
}

PreservedAnalyses ReadOnlyLoadsPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  if (!isLowered(F) || isOffLimits(F))
    return PreservedAnalyses::all();
  // A helper does not see all that its launch writes.
  bool Changed = isKernel(F) && markLoads(F, FAM);
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    Changed |= hoistLoads(*L, F, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
