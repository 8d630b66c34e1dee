//===- State.h - The device runtime's variables -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The device runtime keeps a team's mode and control variables in shared
/// memory. A runtime whose variables have another layout has no fields here.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_STATE_H
#define SLIPSTREAM_OPENMP_STATE_H

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include <optional>

namespace slipstream {

enum class StateField {
  /// 1 in an SPMD kernel, else 0.
  IsSPMD,
  Environment,
  /// 0 until some thread has control variables of its own.
  HasThreadState,
  /// 0 until the program sets it.
  ThreadCount,
  Level,
  ActiveLevel,
  /// 1 outside regions, and 0 for the whole block.
  TeamSize,
};

/// Whether \p GV is state that the runtime sets up at the start of a kernel.
bool isRuntimeState(const llvm::GlobalVariable &GV);

/// Whether \p M has that state, and no other file can reach it.
bool ownsRuntimeState(const llvm::Module &M);

/// The field that \p Access, a load or a store, covers exactly.
std::optional<StateField> getStateField(const llvm::Instruction &Access);

/// One bit for each part of the state that can be accessed by itself.
using StateMask = uint32_t;

/// The parts that \p Size bytes at \p Pointer may lie in. 0 unless that is an
/// offset from one of the variables; with no size, all of that variable.
StateMask getStateMask(const llvm::Value &Pointer,
                       std::optional<uint64_t> Size);

/// The variable by which the host learns that it must serve remote calls.
llvm::GlobalVariable *getRPCClient(llvm::Module &M);

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_STATE_H
