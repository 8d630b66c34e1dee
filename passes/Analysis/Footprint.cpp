//===- Footprint.cpp - The objects that host code touches -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Footprint.h"
#include "Support/Lookup.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace slipstream;

/// Bounds on the slots that one query follows, and on the values of each.
static constexpr unsigned MaxFollowed = 8, MaxStored = 16;

bool ObjectSet::overlaps(const ObjectSet &Other) const {
  if ((Unknown && (Other.Unknown || !Other.Others.empty())) ||
      (Other.Unknown && !Others.empty()))
    return true;
  return any_of(Slots, [&](auto *V) { return Other.Slots.contains(V); }) ||
         any_of(Others, [&](auto *V) { return Other.Others.contains(V); });
}

bool Footprint::conflictsWith(const Footprint &Other) const {
  return IsOrdered || Other.IsOrdered || Writes.overlaps(Other.Writes) ||
         Writes.overlaps(Other.Reads) || Reads.overlaps(Other.Writes);
}

Footprints::Footprints(ArrayRef<Fork> All, RegionBodies &Bodies)
    : Bodies(Bodies) {
  for (const Fork &Region : All)
    Forks[&Region.getCall()] = &Region;
}

/// Returns false if the address may escape through \p U.
bool Footprints::addUse(Slot &Local, const Use &U) const {
  const auto *I = cast<Instruction>(U.getUser());
  if (I->isLifetimeStartOrEnd())
    return true;
  if (const auto *Load = dyn_cast<LoadInst>(I))
    return Load->isSimple();
  if (const auto *Store = dyn_cast<StoreInst>(I)) {
    Local.Stored.push_back(Store->getValueOperand());
    Local.HasKnownValues &= Local.Stored.back()->getType()->isPointerTy() &&
                            Local.Stored.size() <= MaxStored;
    return Store->isSimple() &&
           U.getOperandNo() == StoreInst::getPointerOperandIndex();
  }
  if (const Fork *Region = getFork(*I)) {
    const Argument *Parameter = Region->getParameter(U);
    Local.HasKnownValues &= Parameter && Parameter->onlyReadsMemory();
    return Parameter && Parameter->hasNoCaptureAttr();
  }
  const auto *Call = dyn_cast<CallBase>(I);
  if (!Call || !Call->isArgOperand(&U))
    return false;
  Local.HasKnownValues &= Call->onlyReadsMemory(U.getOperandNo());
  return Call->doesNotCapture(U.getOperandNo());
}

const Footprints::Slot &Footprints::getSlot(const Value &V) {
  auto [Entry, IsNew] = Slots.try_emplace(&V);
  Slot &Local = Entry->second;
  if (const auto *Alloca = dyn_cast<AllocaInst>(&V); Alloca && IsNew)
    Local.IsSlot = Alloca->isStaticAlloca() &&
                   all_of(V.uses(), [&](auto &U) { return addUse(Local, U); });
  return Local;
}

/// Adds what a pointer that is loaded from \p Address may point into.
void Footprints::addTargets(ObjectSet &Set, const Value &Address) {
  const Slot &Local = getSlot(Address);
  if (!Local.IsSlot || !Local.HasKnownValues ||
      Followed.size() == MaxFollowed) {
    Set.Unknown = true;
    return;
  }
  bool IsOutermost = Followed.empty();
  if (Followed.insert(&Address).second)
    for (const Value *Pointer : Local.Stored)
      add(Set, *Pointer);
  if (IsOutermost)
    Followed.clear();
}

void Footprints::add(ObjectSet &Set, const Value &Pointer) {
  SmallVector<const Value *> Objects;
  // All the way, because an unknown object must not turn out to be a slot.
  getUnderlyingObjects(&Pointer, Objects, nullptr, FullLookup);
  for (const Value *Object : Objects) {
    if (const auto *Load = dyn_cast<LoadInst>(Object))
      addTargets(Set, *Load->getPointerOperand());
    else if (isSlot(*Object))
      Set.Slots.insert(Object);
    else if (isIdentifiedObject(Object))
      Set.Others.insert(Object);
    else
      Set.Unknown = true;
  }
}

/// \p Base is a value of the region's body.
void Footprints::addBase(ObjectSet &Set, const Fork &Region,
                         const Value *Base) {
  const auto *Load = dyn_cast_or_null<LoadInst>(Base);
  const auto *Parameter =
      dyn_cast_or_null<Argument>(Load ? Load->getPointerOperand() : Base);
  if (Parameter && Parameter->getArgNo() >= Fork::FirstCapture) {
    if (Load)
      addTargets(Set, *Region.getCapture(*Parameter));
    else
      add(Set, *Region.getCapture(*Parameter));
  } else if (isa_and_nonnull<GlobalVariable>(Base)) {
    Set.Others.insert(Base);
  } else if (!Parameter || Load) {
    Set.Unknown = true;
  }
}

const Footprint &Footprints::get(const Fork &Region) {
  auto [Entry, IsNew] = Regions.try_emplace(&Region.getCall());
  Footprint &Print = Entry->second;
  if (!IsNew)
    return Print;
  const RegionBody &Body = getBody(Region);
  Print.IsOrdered = Body.IsOrdered;
  for (const Value *Base : Body.Reads)
    addBase(Print.Reads, Region, Base);
  for (const Value *Base : Body.Writes)
    addBase(Print.Writes, Region, Base);
  // An access to a slot may hide behind a callee or an unknown base.
  for (const Argument &Parameter :
       drop_begin(Region.getBody().args(), Fork::FirstCapture))
    if (const Value *Capture = Region.getCapture(Parameter); isSlot(*Capture))
      (Parameter.onlyReadsMemory() ? Print.Reads : Print.Writes)
          .Slots.insert(Capture);
  return Print;
}
