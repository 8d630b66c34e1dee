//===- StateMachine.h - Workers that know their regions ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The workers of a generic kernel call each region through a pointer. So none
/// is inlined, and the kernel needs the registers of any function whose address
/// is taken. This pass gives the kernel a copy of the runtime's state machine
/// that calls its regions by name, or none if it has no region.
///
///   opt -load-pass-plugin=P -passes=slip-state-machines -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_STATEMACHINE_H
#define SLIPSTREAM_DEVICE_GENERAL_STATEMACHINE_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

struct StateMachinePass : llvm::PassInfoMixin<StateMachinePass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_STATEMACHINE_H
