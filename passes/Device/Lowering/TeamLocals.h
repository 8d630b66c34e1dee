//===- TeamLocals.h - Locals of a whole team --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The front end allocates through the runtime each local of a team's
/// sequential code that a parallel region may see. If regions only read it,
/// each thread can keep its own copy, which is then a register. Otherwise it
/// goes to the block's shared memory.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_TEAMLOCALS_H
#define SLIPSTREAM_DEVICE_LOWERING_TEAMLOCALS_H

#include "Device/Lowering/Regions.h"
#include "Target/GPUTarget.h"
#include "llvm/IR/IRBuilder.h"

namespace slipstream {

/// A larger local would stay in memory, where one copy is cheaper than many.
constexpr uint64_t MaxReplicatedSize = 128;

/// A placeholder for the address of such a local.
llvm::Value *createTeamLocal(llvm::IRBuilderBase &B, uint64_t Size,
                             llvm::Align Alignment);

/// Makes team locals of the allocas among \p Code. They stay allocas, which
/// clean-up cannot take apart, until they are replicated or shared.
void holdTeamAllocas(llvm::iterator_range<llvm::BasicBlock::iterator> Code);

/// Makes team locals of the allocas that a kernel's regions can reach from \p
/// Captures, the arrays that they are started with. The front end leaves a
/// team's `firstprivate` arrays and its temporaries on the stack. The same for
/// those behind \p Addresses. Returns whether \p TakeRoom had room for all.
bool adoptCapturedAllocas(llvm::ArrayRef<llvm::Value *> Captures,
                          llvm::ArrayRef<llvm::Value *> Addresses,
                          llvm::function_ref<bool(uint64_t)> TakeRoom);

/// Whether all threads' copies of \p Object stay equal if each runs \p
/// Sequential: nothing else writes it, and its address is not passed on.
bool isReplicable(const llvm::Value &Object, const SequentialCode &Sequential);

/// Gives each thread a copy of the locals that allow it; returns whether there
/// were any. Once clean-up has dissolved those, more may follow.
bool replicateTeamLocals(llvm::Function &Kernel);

/// Moves the remaining locals to shared memory.
void shareTeamLocals(llvm::Function &Kernel);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_TEAMLOCALS_H
