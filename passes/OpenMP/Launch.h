//===- Launch.h - The host's launch of a kernel -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A typed view of a call to `__tgt_target_kernel`. The call names its kernel
/// by a region id, which an offload entry ties to the kernel's symbol.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_LAUNCH_H
#define SLIPSTREAM_OPENMP_LAUNCH_H

#include "llvm/IR/IRBuilder.h"
#include <vector>

namespace slipstream {

class LaunchSite {
public:
  /// The launches in \p M that have the form that front ends give them.
  static std::vector<LaunchSite> collect(llvm::Module &M);

  llvm::CallBase &getCall() const { return *Call; }
  llvm::StringRef getKernelSymbol() const { return Symbol; }

  /// The i64 iterations of the kernel's `distribute`, or 0. The runtime only
  /// sizes the grid by it.
  llvm::Value *createTripCountLoad(llvm::IRBuilderBase &B) const;
  void createTripCountStore(llvm::IRBuilderBase &B, llvm::Value *Count) const;

  /// The i64 that holds the kernel's parameter \p Index in its low bits, or
  /// null unless that is a scalar which is passed by value.
  llvm::Value *createLiteralLoad(llvm::IRBuilderBase &B, unsigned Index) const;

  /// Each leaves that number to the runtime and the kernel's environment.
  void clearTeamCount(llvm::IRBuilderBase &B) const;
  void clearThreadLimit(llvm::IRBuilderBase &B) const;

  /// Whether no clause gives the number of teams or threads.
  bool leavesShapeOpen() const;
  /// \p Threads is an i32, where 0 leaves it to the runtime.
  void setThreadLimit(llvm::IRBuilderBase &B, llvm::Value *Threads) const;

  /// An instruction of the launch that has a source location, if any does.
  const llvm::Instruction *findPlace() const;

  /// Launches the kernel \p Other instead, which every image must define.
  void redirect(llvm::StringRef Other) const;

private:
  friend class LaunchSlots;
  /// The fields of the runtime's kernel arguments.
  enum Field {
    CountField = 1,
    BasesField,
    PointersField,
    SizesField,
    TypesField,
    NamesField,
    MappersField,
    TripCountField,
    FlagsField,
    TeamsField,
    ThreadsField
  };

  bool readEntry();
  /// The last store to the field in the call's block.
  llvm::StoreInst *findFieldStore(Field Index) const;
  /// The same for any address.
  llvm::StoreInst *findStore(const llvm::Value *Base, uint64_t Offset) const;
  const llvm::ConstantDataArray *findMapTypes() const;
  llvm::Value *createField(llvm::IRBuilderBase &B, unsigned Index) const;
  llvm::GlobalVariable *createEntry(llvm::StringRef Other,
                                    const llvm::Twine &IdName) const;

  llvm::CallBase *Call = nullptr;
  llvm::AllocaInst *Arguments = nullptr;
  llvm::GlobalVariable *RegionId = nullptr, *Entry = nullptr, *Name = nullptr;
  llvm::StringRef Symbol;
};

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_LAUNCH_H
