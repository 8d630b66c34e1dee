//===- Describe.h - Transfers in the report ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Gathers what becomes of each variable that a kernel maps, over all of its
/// launches, and words it for the kernel's line of the report. The reasons are
/// those of the remarks.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_TRANSFERS_DESCRIBE_H
#define SLIPSTREAM_HOST_TRANSFERS_DESCRIBE_H

#include "Host/Transfers/Launches.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace slipstream {

/// What \p Pointer may be based on. Two loads of one pointer count as the same.
llvm::SmallVector<const llvm::Value *> getOrigins(const llvm::Value *Pointer);

class TransferNotes {
public:
  /// Where a kernel is launched in several places, the later kind is told.
  enum Fate { EachLaunch, Kept, InLoop };

  explicit TransferNotes(llvm::Module &M);

  /// Starts with each buffer of \p L copied at each launch, for that reason.
  /// \p Narrow says whether the copies that it has no use for are dropped.
  void add(const Launch &L, bool Narrow, llvm::StringRef Why);
  /// \p Why starts with "because" or "after", unless it is empty.
  void update(const Launch &L, const Buffer &B, Fate What, llvm::StringRef Why);

  /// Makes a note of each kernel.
  void finish();

private:
  struct Variable {
    std::string Name, Why;
    /// The directions that remain, and why one of those does.
    uint64_t Type = 0;
    llvm::StringRef WhyWhole;
    Fate What = EachLaunch;
    bool MayBePresent = false;
  };
  /// By the index of the launch's entry.
  using Variables = std::map<size_t, Variable>;

  bool isInDataConstruct(const Buffer &B) const;
  static std::string describe(const Variables &Mapped);

  llvm::Module &M;
  /// The origins of what data constructs map.
  llvm::SmallPtrSet<const llvm::Value *, 8> DataOrigins;
  std::map<llvm::StringRef, Variables> Kernels;
};

/// Makes a note of the launches that slip-reduce-transfers has not.
void noteUnchangedTransfers(llvm::Module &M);

} // namespace slipstream

#endif // SLIPSTREAM_HOST_TRANSFERS_DESCRIBE_H
