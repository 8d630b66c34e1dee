//===- Unmapped.cpp - Objects that cannot be present ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/Packing/Unmapped.h"
#include "Analysis/PointerUses.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace slipstream;

UnmappedObjects::UnmappedObjects(const Module &M,
                                 ArrayRef<LaunchSlots> Launches)
    : HasUnifiedMemory(requiresUnifiedMemory(M)) {
  for (const LaunchSlots &Launch : Launches)
    for (const Value *Array : Launch.getArrays())
      if (!Launch.mayNotWait() && isa<AllocaInst>(Array))
        MapArrays.insert(Array);
}

/// Collects the locals that \p Address may point to, with their sizes. Fails if
/// it may point elsewhere.
static bool findLocals(const Value *Address, unsigned Depth,
                       SmallDenseMap<const Value *, uint64_t> &Locals) {
  Address = lookThroughSlots(Address->stripPointerCasts())->stripPointerCasts();
  if (const auto *Local = dyn_cast<AllocaInst>(Address)) {
    std::optional<TypeSize> Size =
        Local->getAllocationSize(Local->getDataLayout());
    if (Size)
      Locals[Local] = Size->getKnownMinValue();
    return Size.has_value();
  }
  const auto *Parameter = dyn_cast<Argument>(Address);
  if (!Parameter)
    return false;
  const Function &F = *Parameter->getParent();
  if (Parameter->hasByValAttr()) {
    Locals[Parameter] =
        Parameter->getPassPointeeByValueCopySize(F.getDataLayout());
    return true;
  }
  constexpr unsigned MaxDepth = 4, MaxCallers = 4;
  return Depth != MaxDepth && F.hasLocalLinkage() &&
         !F.hasNUsesOrMore(MaxCallers + 1) &&
         all_of(F.uses(), [&](const Use &U) {
           const auto *Call = dyn_cast<CallBase>(U.getUser());
           return Call && Call->isCallee(&U) &&
                  Call->getCalledFunction() == &F &&
                  findLocals(Call->getArgOperand(Parameter->getArgNo()),
                             Depth + 1, Locals);
         });
}

/// Whether \p U cannot hand the address to the runtime, or keep it for later.
static bool onlyAccesses(const Use &U) {
  const auto *I = cast<Instruction>(U.getUser());
  if (const auto *Call = dyn_cast<CallBase>(I))
    return isa<MemIntrinsic>(Call) || Call->isLifetimeStartOrEnd() ||
           (Call->isArgOperand(&U) && Call->isByValArgument(U.getOperandNo()));
  if (isa<StoreInst>(I))
    return U.getOperandNo() == StoreInst::getPointerOperandIndex();
  return isa<LoadInst, ICmpInst>(I) ||
         (isa<AtomicRMWInst, AtomicCmpXchgInst>(I) && U.getOperandNo() == 0);
}

bool UnmappedObjects::isOnlyMappedBy(const LaunchSlots &Launch, unsigned Entry,
                                     uint64_t MinBytes,
                                     uint64_t MaxBytes) const {
  const StoreInst *Base = Launch.findBaseStore(Entry);
  SmallDenseMap<const Value *, uint64_t> Locals;
  if (!Base || !findLocals(Base->getValueOperand(), 0, Locals))
    return false;
  SmallPtrSet<const User *, 8> Own = {Base, Launch.findPointerStore(Entry)};
  for (unsigned Capture : Launch.getCaptures(Entry))
    Own.insert(Launch.findBaseStore(Capture));
  auto IsHarmless = [&](const Use &U) {
    if (onlyAccesses(U))
      return true;
    const auto *Store = dyn_cast<StoreInst>(U.getUser());
    const Value *Array =
        Store ? getUnderlyingObject(Store->getPointerOperand()) : nullptr;
    return MapArrays.contains(Array) &&
           (Own.contains(Store) ||
            (!HasUnifiedMemory && !is_contained(Launch.getArrays(), Array)));
  };
  return all_of(Locals, [&](const auto &Found) {
    auto [Local, Bytes] = Found;
    return MinBytes <= Bytes && Bytes <= MaxBytes &&
           allEventualUses(*Local, IsHarmless);
  });
}
