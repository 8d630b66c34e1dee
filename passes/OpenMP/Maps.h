//===- Maps.h - What a launch maps ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A typed view of the parallel arrays in which a launch lists what it maps. It
/// survives inlining and simplification, because it asks only what is ever
/// stored to each field. `LaunchSlots` edits the arrays.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_MAPS_H
#define SLIPSTREAM_OPENMP_MAPS_H

#include "OpenMP/Launch.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include <optional>

namespace slipstream {

namespace map_type {
using Flags = llvm::omp::OpenMPOffloadMappingFlags;
constexpr uint64_t To = llvm::to_underlying(Flags::OMP_MAP_TO);
constexpr uint64_t From = llvm::to_underlying(Flags::OMP_MAP_FROM);
constexpr uint64_t Always = llvm::to_underlying(Flags::OMP_MAP_ALWAYS);
constexpr uint64_t Close = llvm::to_underlying(Flags::OMP_MAP_CLOSE);
constexpr uint64_t Implicit = llvm::to_underlying(Flags::OMP_MAP_IMPLICIT);
constexpr uint64_t Private = llvm::to_underlying(Flags::OMP_MAP_PRIVATE);
constexpr uint64_t Pointee = llvm::to_underlying(Flags::OMP_MAP_PTR_AND_OBJ);
constexpr uint64_t MemberOf = llvm::to_underlying(Flags::OMP_MAP_MEMBER_OF);
constexpr uint64_t Literal = llvm::to_underlying(Flags::OMP_MAP_LITERAL);
constexpr uint64_t Parameter = llvm::to_underlying(Flags::OMP_MAP_TARGET_PARAM);
} // namespace map_type

struct MapEntry {
  enum KindType {
    /// A scalar that travels by value.
    Literal,
    /// Memory with a mapping of its own, and no modifier.
    Section,
    /// Other memory: a struct with mapped members, one of those, a private
    /// copy, a lambda's capture, or a section with a modifier.
    Special,
    /// Only asks that a pointer be attached to what starts at Begin.
    Attachment,
  };

  KindType Kind = Special;
  uint64_t Type = 0;
  /// The parameter that it gives the kernel which the source names, or 0. A
  /// packed entry need not take that.
  unsigned Parameter = 0;
  /// Whether `LaunchSlots` has added it.
  bool IsAdded = false;
  /// Whether its base is the address of a pointer, which may be attached.
  bool HasPointer = false;
  bool IsMember = false;
  /// For a Special one, what makes it so.
  llvm::StringRef Peculiarity;

  /// Each of these three may be missing.
  llvm::Value *Begin = nullptr, *Size = nullptr;
  llvm::StringRef Name;

  std::optional<uint64_t> getConstantSize() const;

  bool isCopied() const {
    return Kind != Literal && Type & (map_type::To | map_type::From) &&
           getConstantSize() != 0U;
  }
};

class LaunchMaps {
public:
  /// Fails unless the launch's arrays are familiar.
  static std::optional<LaunchMaps> read(const LaunchSite &Site);

  const LaunchSite &getSite() const { return Site; }
  llvm::ArrayRef<MapEntry> entries() const { return Entries; }
  /// Whether a mapper adds entries at run time.
  bool hasMapper() const { return HasMapper; }
  /// Whether the call may return before the kernel has ended.
  bool mayNotWait() const { return MayNotWait; }

  bool isEdited() const;
  /// Records each entry's Parameter, which edited arrays no longer show.
  void markEdited() const;

  /// The i64 that holds the kernel's parameter \p Index in its low bits, or
  /// null unless that is a scalar which is passed by value.
  llvm::Value *createLiteralLoad(llvm::IRBuilderBase &B, unsigned Index) const;

  /// The blocks that are entered only if the launch has failed.
  llvm::SmallVector<llvm::BasicBlock *, 1> getFallbacks() const;

  /// Makes the launch use \p Types, an array of i64.
  void createTypesStore(llvm::IRBuilderBase &B, llvm::Value *Types) const;

private:
  explicit LaunchMaps(const LaunchSite &Site) : Site(Site) {}
  bool restoreParameters();

  LaunchSite Site;
  llvm::SmallVector<MapEntry, 4> Entries;
  bool HasMapper = false, MayNotWait = false;
};

/// Reads the arrays at run time, given the launch's arguments. All numbers and
/// addresses are i64.
class MapArrays {
public:
  MapArrays(llvm::IRBuilderBase &B, llvm::Value *Arguments);

  llvm::Value *getCount() const { return Count; }
  llvm::Value *createBase(llvm::Value *Index) const;
  llvm::Value *createBegin(llvm::Value *Index) const;
  llvm::Value *createSize(llvm::Value *Index) const;
  /// An array that starts with that entry's name, or null.
  llvm::Value *createNames(llvm::Value *Index) const;

private:
  llvm::IRBuilderBase &B;
  llvm::Value *Count, *Bases, *Begins, *Sizes, *Names;
};

/// Whether \p Local is a launch's arguments or one of their arrays.
bool describesLaunch(const llvm::AllocaInst &Local);

/// Fails unless \p Call belongs to a data construct without a mapper.
std::optional<llvm::SmallVector<MapEntry>>
readDataEntries(const llvm::CallBase &Call);

/// What \p Call copies, if it belongs to a data construct.
llvm::SmallVector<MapEntry> getCopiedEntries(const llvm::CallBase &Call);

/// The sections that \p Call copies if they are present, if it is a plain
/// `target update` and the address and size of each are known.
std::optional<llvm::SmallVector<MapEntry>>
getUpdatedEntries(const llvm::CallBase &Call);

/// Whether \p M starts tasks that may run beside the code that starts them.
bool startsTasks(const llvm::Module &M);

/// Whether \p Call reads the runtime's clock.
bool isTimerQuery(const llvm::CallBase &Call);

/// In the source's terms, the construct that \p Call starts, if any.
llvm::StringRef getHostConstructName(const llvm::CallBase &Call);

struct SourcePlace {
  llvm::StringRef File;
  unsigned Line = 0, Column = 0;
};

/// Where that stands, if the front end has told the runtime.
std::optional<SourcePlace> readConstructPlace(const llvm::CallBase &Call);
/// The same, for a remark. Such a call often has no debug location of its own.
llvm::DebugLoc getConstructPlace(const llvm::CallBase &Call);

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_MAPS_H
