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

UnmappedObjects::UnmappedObjects(ArrayRef<LaunchSlots> Launches) {
  for (const LaunchSlots &Launch : Launches)
    for (const Value *Array : Launch.getArrays())
      if (!Launch.mayNotWait() && isa<AllocaInst>(Array))
        MapArrays.insert(Array);
}

/// Collects the locals that \p Address may point into. Fails if it may point
/// elsewhere, or to fewer than \p Bytes.
static bool findLocals(const Value *Address, uint64_t Bytes, unsigned Depth,
                       SmallPtrSetImpl<const Value *> &Locals) {
  Address = lookThroughSlots(Address->stripPointerCasts())->stripPointerCasts();
  if (const auto *Local = dyn_cast<AllocaInst>(Address)) {
    Locals.insert(Local);
    std::optional<TypeSize> Size =
        Local->getAllocationSize(Local->getDataLayout());
    return Size && Size->getKnownMinValue() >= Bytes;
  }
  const auto *Parameter = dyn_cast<Argument>(Address);
  if (!Parameter)
    return false;
  const Function &F = *Parameter->getParent();
  if (Parameter->hasByValAttr()) {
    Locals.insert(Parameter);
    return Parameter->getPassPointeeByValueCopySize(F.getDataLayout()) >= Bytes;
  }
  constexpr unsigned MaxDepth = 4, MaxCallers = 4;
  return Depth != MaxDepth && F.hasLocalLinkage() &&
         !F.hasNUsesOrMore(MaxCallers + 1) &&
         all_of(F.uses(), [&](const Use &U) {
           const auto *Call = dyn_cast<CallBase>(U.getUser());
           return Call && Call->isCallee(&U) &&
                  Call->getCalledFunction() == &F &&
                  findLocals(Call->getArgOperand(Parameter->getArgNo()), Bytes,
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
                                     uint64_t Bytes) const {
  const StoreInst *Base = Launch.findBaseStore(Entry);
  SmallPtrSet<const Value *, 2> Locals;
  if (!Base || !findLocals(Base->getValueOperand(), Bytes, 0, Locals))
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
           (Own.contains(Store) || !is_contained(Launch.getArrays(), Array));
  };
  return all_of(Locals, [&](const Value *Local) {
    return allEventualUses(*Local, IsHarmless);
  });
}
