//===- ReleaseRuntime.cpp - The runtime as ordinary code ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/ReleaseRuntime.h"
#include "Analysis/Selection.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Runtime.h"
#include "OpenMP/State.h"
#include "Target/GPUTarget.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace slipstream;

ParameterTable ReleaseRuntimeOptions::parameters() {
  return {
      {"inline-device", Parameter::Flag{&InlineDevice},
       "inline every device function that is not marked 'noinline'"},
      {"linked", Parameter::Flag{&Linked}, "the module is the whole program"}};
}

/// Whether \p C is at most listed in `llvm.used` or `llvm.compiler.used`.
static bool isOnlyKeptAlive(const Constant &C) {
  return all_of(C.users(), [](const User *U) {
    if (const auto *Holder = dyn_cast<GlobalValue>(U))
      return Holder->getName().starts_with("llvm.");
    return isa<Constant>(U) && isOnlyKeptAlive(*cast<Constant>(U));
  });
}

PreservedAnalyses ReleaseRuntimePass::run(Module &M, ModuleAnalysisManager &) {
  if (!isDeviceModule(M) || !GPUTarget::get(M))
    return PreservedAnalyses::all();
  bool Changed = false;
  for (Function &F : M) {
    if (F.isDeclaration() || isOffLimits(F) || isKernel(F))
      continue;
    if (F.hasFnAttribute(Attribute::NoInline)) {
      if (!isRuntimeRoutine(F))
        continue;
      F.removeFnAttr(Attribute::NoInline);
      Changed = true;
    }
    if (Options.InlineDevice && !F.hasFnAttribute(Attribute::AlwaysInline)) {
      F.addFnAttr(Attribute::AlwaysInline);
      Changed = true;
    }
  }
  if (GlobalVariable *Client = getRPCClient(M);
      Client && Options.Linked && isOnlyKeptAlive(*Client)) {
    removeFromUsedLists(M, [&](Constant *C) { return C == Client; });
    Client->removeDeadConstantUsers();
    Client->eraseFromParent();
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
