//===- PointerUses.cpp - What a function does with an object --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerUses.h"
#include "llvm/IR/AbstractCallSite.h"

using namespace llvm;
using namespace slipstream;

static bool derivesPointer(const User &U) {
  return isa<GetElementPtrInst, AddrSpaceCastInst, BitCastInst, PHINode,
             SelectInst>(U) &&
         U.getType()->isPointerTy();
}

static bool isOnlyReadBy(const CallBase &Call, const Use &U) {
  if (!Call.isArgOperand(&U))
    return false;
  unsigned Index = Call.getArgOperandNo(&U);
  return Call.isByValArgument(Index) ||
         (Call.doesNotCapture(Index) &&
          !Call.paramHasAttr(Index, Attribute::Returned) &&
          (Call.onlyReadsMemory(Index) || Call.onlyReadsMemory()));
}

static void addUse(PointerUses &Uses, Use &U) {
  auto *I = cast<Instruction>(U.getUser());
  auto *Load = dyn_cast<LoadInst>(I);
  auto *Copy = dyn_cast<MemTransferInst>(I);
  auto *Call = dyn_cast<CallBase>(I);
  if (derivesPointer(*I))
    Uses.Pointers.insert(I);
  else if (Load && Load->isSimple())
    Uses.Loads.push_back(Load);
  else if (Copy && &U == &Copy->getRawSourceUse() && !Copy->isVolatile() &&
           isa<ConstantInt>(Copy->getLength()) &&
           cast<ConstantInt>(Copy->getLength())
               ->getValue()
               .ule(PointerUses::MaxCopyBytes))
    Uses.Copies.push_back(Copy);
  else if (auto *Comparison = dyn_cast<ICmpInst>(I))
    Uses.Comparisons.insert(Comparison);
  else if (I->isLifetimeStartOrEnd() || isa<AssumeInst>(I))
    Uses.Hints.push_back(&U);
  else if (Call && isOnlyReadBy(*Call, U))
    Uses.IsShown = true;
  else
    Uses.Writes.push_back(&U);
}

PointerUses::PointerUses(Value &Object) {
  Pointers.insert(&Object);
  for (size_t N = 0; N < Pointers.size(); ++N)
    for (Use &U : Pointers[N]->uses())
      addUse(*this, U);

  auto HasOtherPointer = [&](User *U) {
    return any_of(U->operand_values(), [&](Value *V) {
      return V->getType()->isPointerTy() && !Pointers.contains(V);
    });
  };
  IsMixed = any_of(drop_begin(Pointers),
                   [&](Value *V) { return HasOtherPointer(cast<User>(V)); });
  IsShown |= Comparisons.remove_if(HasOtherPointer);
}

/// Keeps the time linear where many launches share a variable or a helper.
static constexpr unsigned MaxUses = 2048;

namespace {
struct SlotAccesses {
  SmallVector<const LoadInst *> Loads;
  SmallVector<const StoreInst *, 1> Stores;
};
} // namespace

/// Fails unless \p Address is a local that is only loaded and stored whole.
static std::optional<SlotAccesses> findSlotAccesses(const Value &Address) {
  const auto *Slot = dyn_cast<AllocaInst>(Address.stripPointerCasts());
  if (!Slot || !Slot->getAllocatedType()->isPointerTy())
    return std::nullopt;
  SlotAccesses Accesses;
  SmallVector<const Use *> Uses(make_pointer_range(Slot->uses()));
  while (!Uses.empty()) {
    const Use &U = *Uses.pop_back_val();
    const auto *I = cast<Instruction>(U.getUser());
    const auto *Store = dyn_cast<StoreInst>(I);
    if (isa<AddrSpaceCastInst>(I))
      append_range(Uses, make_pointer_range(I->uses()));
    else if (isa<LoadInst>(I) && I->getType()->isPointerTy())
      Accesses.Loads.push_back(cast<LoadInst>(I));
    else if (Store && Store->getValueOperand() != U)
      Accesses.Stores.push_back(Store);
    else if (!I->isLifetimeStartOrEnd())
      return std::nullopt;
  }
  return Accesses;
}

const Value *slipstream::lookThroughSlots(const Value *V) {
  // Slots may feed each other in a cycle.
  constexpr unsigned MaxSlots = 8;
  for (unsigned Count = 0; Count != MaxSlots && isa<LoadInst>(V); ++Count) {
    auto Accesses = findSlotAccesses(*cast<LoadInst>(V)->getPointerOperand());
    if (!Accesses || Accesses->Stores.size() != 1)
      break;
    V = Accesses->Stores.front()->getValueOperand();
  }
  return V;
}

/// The parameter that \p U, an argument of \p Call, becomes.
static const Argument *findParameter(const CallBase &Call, const Use &U) {
  if (!Call.isArgOperand(&U) || Call.isByValArgument(U.getOperandNo()))
    return nullptr;
  SmallVector<const Use *, 2> Callees;
  AbstractCallSite::getCallbackUses(Call, Callees);
  if (Callees.empty())
    Callees.push_back(&Call.getCalledOperandUse());
  AbstractCallSite Site(Callees.front());
  const Function *Callee =
      Site && Callees.size() == 1 ? Site.getCalledFunction() : nullptr;
  if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
      Callee->arg_size() > Site.getNumArgOperands())
    return nullptr;
  for (const Argument &Parameter : Callee->args())
    if (Site.getCallArgOperandNo(Parameter.getArgNo()) ==
        static_cast<int>(U.getOperandNo()))
      return &Parameter;
  return nullptr;
}

static bool follow(const Use &U, SmallSetVector<const Value *, 16> &Derived) {
  const User *Next = U.getUser();
  if (derivesPointer(*Next)) {
    Derived.insert(Next);
    return true;
  }
  if (const auto *Store = dyn_cast<StoreInst>(Next);
      Store && U.getOperandNo() != StoreInst::getPointerOperandIndex()) {
    auto Accesses = findSlotAccesses(*Store->getPointerOperand());
    if (Accesses)
      Derived.insert(Accesses->Loads.begin(), Accesses->Loads.end());
    return Accesses.has_value();
  }
  const auto *Call = dyn_cast<CallBase>(Next);
  const Argument *Parameter = Call ? findParameter(*Call, U) : nullptr;
  if (Parameter)
    Derived.insert(Parameter);
  return Parameter;
}

bool slipstream::allEventualUses(const Value &Address,
                                 function_ref<bool(const Use &)> Accepts) {
  SmallSetVector<const Value *, 16> Derived;
  Derived.insert(&Address);
  unsigned Count = 0;
  for (size_t Index = 0; Index != Derived.size(); ++Index)
    for (const Use &U : Derived[Index]->uses())
      if (++Count > MaxUses || (!follow(U, Derived) && !Accepts(U)))
        return false;
  return true;
}
