//===- ReadOnlyLoads.cpp - Loads that no store can change -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/ReadOnlyLoads.h"

using namespace llvm;
using namespace slipstream;

PreservedAnalyses ReadOnlyLoadsPass::run(Function &,
                                         FunctionAnalysisManager &) {
  return PreservedAnalyses::all();
}
