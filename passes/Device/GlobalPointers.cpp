//===- GlobalPointers.cpp - Global instead of generic ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/GlobalPointers.h"

using namespace llvm;
using namespace slipstream;

PreservedAnalyses GlobalPointersPass::run(Module &, ModuleAnalysisManager &) {
  return PreservedAnalyses::all();
}
