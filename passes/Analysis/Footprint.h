//===- Footprint.h - The objects that host code touches ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Names the memory that a function and its parallel regions access, in that
/// function's terms, so that accesses in different bodies can be compared.
/// Alias analysis cannot do that: it stays within a function, and a region
/// receives each array as the address of a variable that points to it.
///
/// A *slot* is a local whose address never escapes. It is only loaded, stored
/// or lent to a call or a region, so no other pointer can reach it.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_FOOTPRINT_H
#define SLIPSTREAM_ANALYSIS_FOOTPRINT_H

#include "Analysis/RegionBody.h"
#include "OpenMP/Fork.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace slipstream {

struct ObjectSet {
  /// Objects that are distinct from each other.
  llvm::SmallPtrSet<const llvm::Value *, 4> Slots, Others;
  /// Anything but a slot.
  bool Unknown = false;

  bool overlaps(const ObjectSet &Other) const;
};

struct Footprint {
  ObjectSet Reads, Writes;
  /// Conflicts with everything.
  bool IsOrdered = false;

  bool conflictsWith(const Footprint &Other) const;
};

/// The footprints of the code in one function.
class Footprints {
public:
  Footprints(llvm::ArrayRef<Fork> Forks, RegionBodies &Bodies);

  /// The fork that \p I is, or null.
  const Fork *getFork(const llvm::Value &I) const { return Forks.lookup(&I); }
  const RegionBody &getBody(const Fork &Region) const {
    return Bodies.get(Region.getBody());
  }

  const Footprint &get(const Fork &Region);
  /// Adds what \p Pointer, a value of the function, may point into.
  void add(ObjectSet &Set, const llvm::Value &Pointer);
  bool isSlot(const llvm::Value &V) { return getSlot(V).IsSlot; }

private:
  struct Slot {
    bool IsSlot = false;
    /// Whether Stored lists all that it can hold.
    bool HasKnownValues = true;
    llvm::SmallVector<const llvm::Value *, 2> Stored;
  };

  const Slot &getSlot(const llvm::Value &V);
  bool addUse(Slot &Local, const llvm::Use &U) const;
  void addTargets(ObjectSet &Set, const llvm::Value &Address);
  void addBase(ObjectSet &Set, const Fork &Region, const llvm::Value *Base);

  RegionBodies &Bodies;
  llvm::DenseMap<const llvm::Value *, const Fork *> Forks;
  std::map<const llvm::Value *, Slot> Slots;
  std::map<const llvm::CallInst *, Footprint> Regions;
  /// The slots whose values the current query has followed.
  llvm::SmallPtrSet<const llvm::Value *, 8> Followed;
};

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_FOOTPRINT_H
