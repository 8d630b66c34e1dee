//===- SharedBudget.cpp - Room in shared memory ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/SharedBudget.h"
#include "OpenMP/State.h"
#include "Target/GPUTarget.h"

using namespace llvm;
using namespace slipstream;

static void collectUsers(const Constant &C,
                         SmallPtrSetImpl<const Function *> &Users) {
  for (const User *U : C.users()) {
    if (const auto *I = dyn_cast<Instruction>(U))
      Users.insert(I->getFunction());
    else if (const auto *Expression = dyn_cast<ConstantExpr>(U))
      collectUsers(*Expression, Users);
  }
}

SharedBudget::SharedBudget(Module &M, const KernelInfoAnalysis::Result &Info,
                           uint64_t Limit)
    : Info(Info), Limit(Limit) {
  for (const GlobalVariable &GV : M.globals()) {
    if (GV.getAddressSpace() != GPUTarget::SharedAddressSpace ||
        isRuntimeState(GV) || !GV.getValueType()->isSized())
      continue;
    SmallPtrSet<const Function *, 4> Users, Kernels;
    collectUsers(GV, Users);
    for (const Function *F : Users)
      if (!isLowered(*F) && !isRuntimeRoutine(*F))
        Kernels.insert(Info.get(*F).getOnlyKernel());
    uint64_t Size = M.getDataLayout().getTypeAllocSize(GV.getValueType());
    if (!Kernels.empty())
      charge(Kernels.size() == 1 ? *Kernels.begin() : nullptr, Size);
  }
}

void SharedBudget::charge(const Function *Kernel, uint64_t Size) {
  constexpr uint64_t Padding = 16;
  Size = alignTo(Size, Padding);
  if (Kernel)
    Largest = std::max(Largest, Own[Kernel] += Size);
  else
    Common += Size;
}

bool SharedBudget::take(const Function &F, uint64_t Size) {
  const Function *Kernel = Info.get(F).getOnlyKernel();
  if (Size > Limit ||
      Common + (Kernel ? Own.lookup(Kernel) : Largest) + Size > Limit)
    return false;
  charge(Kernel, Size);
  return true;
}
