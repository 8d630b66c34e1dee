//===- MoveConstantLocals.cpp - Locals in constant memory -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/MoveConstantLocals.h"
#include "OpenMP/Kernel.h"
#include "Target/GPUTarget.h"

using namespace llvm;
using namespace slipstream;

/// Neither the host nor an initialiser can give such a variable a value.
static bool isConstantLocal(const GlobalVariable &Variable) {
  return Variable.getAddressSpace() == GPUTarget::ConstantAddressSpace &&
         Variable.hasLocalLinkage() && Variable.hasDefinitiveInitializer() &&
         isa<UndefValue>(Variable.getInitializer());
}

PreservedAnalyses MoveConstantLocalsPass::run(Module &M,
                                              ModuleAnalysisManager &) {
  if (!isDeviceModule(M) || !GPUTarget::get(M))
    return PreservedAnalyses::all();
  bool Changed = false;
  for (GlobalVariable &Old : make_early_inc_range(M.globals())) {
    if (!isConstantLocal(Old))
      continue;
    auto *New = new GlobalVariable(M, Old.getValueType(), /*isConstant=*/false,
                                   Old.getLinkage(), Old.getInitializer(), "",
                                   &Old, GlobalValue::NotThreadLocal,
                                   GPUTarget::GlobalAddressSpace);
    New->copyAttributesFrom(&Old);
    New->copyMetadata(&Old, /*Offset=*/0);
    New->takeName(&Old);
    Old.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(New, Old.getType()));
    Old.eraseFromParent();
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
