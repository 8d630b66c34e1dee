//===- LaunchSlots.h - The map arrays of a launch ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Edits the arrays that `LaunchMaps` reads, as the front end leaves them, and
/// writes them back as longer arrays of the same form.
///
/// Entries keep their places, so that members still find their parents: one
/// that is no longer needed becomes a literal that is no parameter, which the
/// runtime skips. New entries follow. The call's attribute
/// `slipstream-parameters` then lists, for each of the original entries, the
/// parameter of the original kernel that it fed, or 0.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_LAUNCHSLOTS_H
#define SLIPSTREAM_OPENMP_LAUNCHSLOTS_H

#include "OpenMP/Maps.h"

namespace slipstream {

class LaunchSlots {
public:
  /// Fails for arrays that are not constant in length and types, for
  /// user-defined mappers, and for a launch that has been edited.
  static std::optional<LaunchSlots> read(const LaunchSite &Site);

  /// How an entry gives the kernel its parameter.
  enum class Passing {
    Literal,
    /// As a copy that is made for the launch.
    Private,
    /// Plainly mapped, with `to` or with `tofrom`.
    To,
    ToFrom,
    Other
  };

  unsigned size() const { return Entries.size(); }
  unsigned countOriginalEntries() const { return Original.entries().size(); }
  /// That includes the runtime's own, number 0, which has no entry.
  unsigned countParameters() const { return Feeds.size() + 1; }
  unsigned getEntry(unsigned Parameter) const { return Feeds[Parameter - 1]; }
  Passing getPassing(unsigned Entry) const;
  /// The entries that have the runtime translate what a closure captures.
  llvm::SmallVector<unsigned> getCaptures(unsigned Closure) const;
  /// Whether the call may return before the kernel has ended.
  bool mayNotWait() const { return Original.mayNotWait(); }

  /// What the launch's block stores in the entry, or null if it is elsewhere.
  llvm::StoreInst *findBaseStore(unsigned Entry) const;
  llvm::StoreInst *findPointerStore(unsigned Entry) const;
  std::optional<uint64_t> findSize(unsigned Entry) const {
    return Original.entries()[Entry].getConstantSize();
  }
  /// The arrays of bases and of pointers.
  std::array<const llvm::Value *, 2> getArrays() const;

  /// Each reads the original entry. A literal is in the bits of its base.
  llvm::Value *createBase(llvm::IRBuilderBase &B, unsigned Entry) const;
  llvm::Value *createPointer(llvm::IRBuilderBase &B, unsigned Entry) const;
  llvm::Value *createSize(llvm::IRBuilderBase &B, unsigned Entry) const;
  /// The i64 number of the launch's device.
  llvm::Value *createDevice(llvm::IRBuilderBase &B) const;

  /// The kernel no longer gets the entry, but what it maps is still mapped.
  void dropParameter(unsigned Entry);
  /// The runtime skips the entry and its captures.
  void erase(unsigned Entry);
  /// Maps the same number of bytes at \p Address instead.
  void replaceObject(unsigned Entry, llvm::Value *Address);

  /// Each adds the kernel's next slots. \p Bits is an i64.
  void addLiteral(llvm::Value *Bits);
  void addBytes(llvm::Value *Address, uint64_t Bytes);
  /// The device's address for \p Address, or null if that is not mapped.
  void addLookUp(llvm::Value *Address);
  /// The same for \p Base, of which the i64 \p Bytes from \p Begin on are
  /// copied back after the kernel.
  void addCopyBack(llvm::Value *Base, llvm::Value *Begin, llvm::Value *Bytes);

  /// Makes the launch use the edited entries. \p B stands ahead of the call.
  void write(llvm::IRBuilderBase &B) const;

private:
  struct Slot {
    uint64_t Type;
    /// Null where the original's stays, or the bytes of an object go.
    llvm::Value *Base = nullptr, *Pointer = nullptr, *Size = nullptr;
  };
  struct CopiedBytes {
    unsigned FirstEntry;
    llvm::Value *Address;
    uint64_t Bytes;
  };

  explicit LaunchSlots(const LaunchMaps &Original) : Original(Original) {}
  llvm::Value *getArray(LaunchSite::Field Index) const;
  llvm::StoreInst *findElementStore(LaunchSite::Field Index,
                                    unsigned Entry) const;
  llvm::Value *createElement(llvm::IRBuilderBase &B, LaunchSite::Field Index,
                             unsigned Entry) const;
  llvm::Value *createArray(llvm::IRBuilderBase &B, LaunchSite::Field Index,
                           llvm::Value *Slot::*Edited) const;

  LaunchMaps Original;
  /// What the front end stores in each field, up to the names.
  std::array<llvm::StoreInst *, LaunchSite::NamesField + 1> Stores = {};
  llvm::SmallVector<Slot> Entries;
  /// The entry of each original parameter after the first.
  llvm::SmallVector<unsigned> Feeds;
  llvm::SmallVector<CopiedBytes, 1> Objects;
};

/// Whether \p M, a host's module, has `requires unified_shared_memory`.
bool requiresUnifiedMemory(const llvm::Module &M);

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_LAUNCHSLOTS_H
