//===- DataCalls.h - Calls that move data -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits calls to the host's runtime that map, copy and ask about memory.
/// Devices, addresses, sizes and map types are all i64.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_DATACALLS_H
#define SLIPSTREAM_OPENMP_DATACALLS_H

#include "llvm/IR/IRBuilder.h"

namespace slipstream {

/// What a program imports if it has device code, if it has target tasks, and if
/// it lets kernels use the host's memory. The last are parts of names.
constexpr llvm::StringLiteral ImageRegistrar = "__tgt_register_lib";
constexpr llvm::StringLiteral TaskStarter = "__kmpc_omp_target_task_alloc";
constexpr llvm::StringLiteral MemorySharers[] = {
    "omp_target_is_accessible", "omp_target_alloc_shared",
    "omp_target_alloc_host",    "omp_target_shared_mem",
    "omp_target_host_mem",      "omp_target_lock_mem"};
/// What an OMPT tool defines.
constexpr llvm::StringLiteral ToolStarter = "ompt_start_tool";

namespace data_call {
constexpr llvm::StringLiteral EnterName = "__tgt_target_data_begin_mapper";
constexpr llvm::StringLiteral ExitName = "__tgt_target_data_end_mapper";
constexpr llvm::StringLiteral UpdateName = "__tgt_target_data_update_mapper";
enum Operand {
  Place,
  Device,
  Count,
  Bases,
  Begins,
  Sizes,
  Types,
  Names,
  Mappers
};
} // namespace data_call

/// Calls a routine that does not throw, and declares it if need be.
llvm::CallInst *callRoutine(llvm::IRBuilderBase &B, llvm::StringRef Name,
                            llvm::Type *Result,
                            llvm::ArrayRef<llvm::Value *> Arguments = {});

/// What `target enter data`, `exit data` and `update` do with one section. If
/// part of it is present already, that part stands for the whole.
enum class DataAction { Enter, Exit, Update };
void createDataCall(llvm::IRBuilderBase &B, DataAction Action,
                    llvm::Value *Device, llvm::Value *Begin, llvm::Value *Size,
                    llvm::Value *Type, llvm::Value *Names = nullptr);

/// Whether the byte at \p Address is mapped. \p Device must exist.
llvm::Value *createIsPresent(llvm::IRBuilderBase &B, llvm::Value *Device,
                             llvm::Value *Address);

/// The device that a construct means by \p Requested, which may be the default.
llvm::Value *createDeviceNumber(llvm::IRBuilderBase &B, llvm::Value *Requested);
llvm::Value *createDeviceCount(llvm::IRBuilderBase &B);

/// False in the first thread that used OpenMP, outside parallel regions.
llvm::Value *createIsConcurrent(llvm::IRBuilderBase &B);

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_DATACALLS_H
