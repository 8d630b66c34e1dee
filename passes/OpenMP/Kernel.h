//===- Kernel.h - OpenMP kernels on a GPU -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the kernels of a module, and reads their names and environments.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_KERNEL_H
#define SLIPSTREAM_OPENMP_KERNEL_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include <optional>
#include <string>

namespace slipstream {

bool isKernel(const llvm::Function &F);

/// Whether \p M is OpenMP code for a device.
bool isDeviceModule(const llvm::Module &M);

/// The OpenMP kernels that \p M defines; none unless it is a device module.
llvm::SmallVector<llvm::Function *> getKernels(llvm::Module &M);

/// The name of a C++ or Fortran function as the source has it.
std::string getProcedureName(const std::string &Symbol);

/// `function:line`, where the kernel's `target` construct stands. Unlike the
/// symbol, it is the same on every machine.
std::string getSourceName(llvm::StringRef Symbol);

/// Records that a kernel, or a copy of its helper, needs the runtime no more.
void markLowered(llvm::Function &F);
bool isLowered(const llvm::Function &F);

enum class ExecutionMode {
  /// One thread of a team runs the code outside parallel regions.
  Generic,
  /// Every thread runs that code, each with its own copy of the locals.
  SPMD,
};

/// What the host's runtime reads to launch a kernel.
struct KernelEnvironment {
  ExecutionMode Mode = ExecutionMode::SPMD;
  /// Whether it is SPMD only since a pass made it so.
  bool IsConverted = false;
  /// No launch has more threads in a block.
  unsigned MaxBlockSize = 1024;
  /// The records in the buffer that each launch gets for reductions, if any.
  unsigned ReductionRecords = 0;
  uint64_t ReductionRecordSize = 0;
  bool UsesStateMachine = false, MayNest = false;
  /// Whether the source says how many teams there are.
  bool HasTeamCount = true;
  /// Whether there is just one, as without a `teams` construct.
  bool HasOneTeam = false;

  /// Fails unless \p Pointer points to a constant environment of a known mode.
  static std::optional<KernelEnvironment> read(const llvm::Value &Pointer);
};

/// Records in a generic kernel's environment that it needs no warp of its own
/// for the sequential code. The launch is otherwise the same.
void dropMainWarp(llvm::GlobalVariable &Environment);

void setMaxBlockSize(llvm::GlobalVariable &Environment, unsigned Threads);
/// Each tells the runtime that the kernel has no need of that.
void dropStateMachine(llvm::GlobalVariable &Environment);
void dropNestedParallelism(llvm::GlobalVariable &Environment);

/// The call that starts a kernel, and the environment that it alone passes.
struct KernelStart {
  /// In the kernel, or under -g in a function that only the kernel calls.
  llvm::CallInst *Init = nullptr;
  llvm::GlobalVariable *Variable = nullptr;
  KernelEnvironment Environment;

  static std::optional<KernelStart> find(const llvm::Function &Kernel);
};

/// Gives \p Kernel, a lowered copy of the owner of \p Environment, one of its
/// own: \p BlockSize threads a block, and by default a block an iteration.
void copyEnvironment(llvm::GlobalVariable &Environment, llvm::Function &Kernel,
                     unsigned BlockSize);

/// The bytes of the reduction buffer that a launch of \p Kernel gets, or
/// nothing if its environment cannot be read.
std::optional<uint64_t> getReductionBufferBytes(const llvm::Function &Kernel);

/// Gives \p Entry the environment of \p Kernel, but no reduction buffer.
void copyEnvironmentWithoutBuffer(const llvm::Function &Kernel,
                                  llvm::Function &Entry);

/// The loads of that buffer's address in \p Kernel. Fails unless its first
/// parameter otherwise only serves as the address of the counter.
std::optional<llvm::SmallVector<llvm::LoadInst *>>
findReductionBufferLoads(llvm::Function &Kernel);

/// In a kernel with ReductionRecords: the address of that buffer, and of 8
/// aligned bytes that are 0 when the launch starts.
llvm::Value *createReductionBuffer(llvm::IRBuilderBase &B);
llvm::Value *createReductionCounter(llvm::IRBuilderBase &B);

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_KERNEL_H
