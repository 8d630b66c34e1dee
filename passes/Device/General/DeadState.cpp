//===- DeadState.cpp - State that is never read ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/DeadState.h"
#include "Analysis/RuntimeUse.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/State.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace slipstream;

namespace {
/// What each function and its callees read. Null stands for any function that
/// is called through a pointer or from another file.
class StateReads {
public:
  explicit StateReads(Module &M);
  StateMask get(const Function &F) const { return Reads.lookup(&F) | Always; }

private:
  void add(const Function *F, StateMask Parts) {
    if (StateMask &Known = Reads[F]; Parts & ~Known) {
      Known |= Parts;
      Pending.insert(F);
    }
  }
  void addUsers(const Value &Pointer);

  DenseMap<const Function *, StateMask> Reads;
  StateMask Always = 0;
  SetVector<const Function *> Pending;
};
} // namespace

static StateMask getAccessedParts(const Instruction &Access) {
  return getStateMask(*getLoadStorePointerOperand(&Access),
                      Access.getDataLayout().getTypeStoreSize(getLoadStoreType(
                          const_cast<Instruction *>(&Access))));
}

void StateReads::addUsers(const Value &Pointer) {
  for (const Use &U : Pointer.uses()) {
    const auto *I = dyn_cast<Instruction>(U.getUser());
    if (isa<GEPOperator, AddrSpaceCastOperator>(U.getUser()))
      addUsers(*U.getUser());
    else if (!I)
      Always |= getStateMask(Pointer, std::nullopt);
    else if (isa<LoadInst>(I))
      add(I->getFunction(), getAccessedParts(*I));
    else if (!isa<StoreInst>(I) ||
             U.getOperandNo() != StoreInst::getPointerOperandIndex())
      add(I->getFunction(), getStateMask(Pointer, std::nullopt));
  }
}

static bool callsUnknownCode(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || Call->isInlineAsm())
    return false;
  const Function *Callee = Call->getCalledFunction();
  return !Callee || (Callee->isDeclaration() && !isLibraryRoutine(*Callee));
}

StateReads::StateReads(Module &M) {
  for (GlobalVariable &Variable :
       make_filter_range(M.globals(), isRuntimeState)) {
    Variable.removeDeadConstantUsers();
    addUsers(Variable);
    if (!Variable.hasLocalLinkage())
      add(nullptr, getStateMask(Variable, std::nullopt));
  }
  SmallVector<const Function *> BlindCallers;
  for (const Function &F : M)
    if (any_of(instructions(F), callsUnknownCode))
      BlindCallers.push_back(&F);

  while (!Pending.empty()) {
    const Function *F = Pending.pop_back_val();
    StateMask Parts = Reads[F];
    if (!F) {
      for (const Function *Caller : BlindCallers)
        add(Caller, Parts);
      continue;
    }
    if (!isKernel(*F) && (!F->hasLocalLinkage() || F->hasAddressTaken()))
      add(nullptr, Parts);
    for (const User *U : F->users())
      if (const auto *Call = dyn_cast<CallBase>(U))
        add(Call->getFunction(), Parts);
  }
}

SmallVector<Function *>
slipstream::eraseDeadStateStores(Module &M, ArrayRef<Function *> Kernels) {
  StateReads Reads(M);
  SmallVector<Function *> Changed;
  for (Function *Kernel : Kernels) {
    SmallVector<Instruction *> Dead;
    for (Instruction &I : instructions(*Kernel))
      if (isa<StoreInst>(I))
        if (StateMask Parts = getAccessedParts(I);
            Parts && !(Parts & Reads.get(*Kernel)))
          Dead.push_back(&I);
    for (Instruction *Store : Dead)
      Store->eraseFromParent();
    if (!Dead.empty())
      Changed.push_back(Kernel);
  }
  return Changed;
}
