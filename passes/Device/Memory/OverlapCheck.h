//===- OverlapCheck.h - Run-time checks for overlap -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Shows that a few fixed locations stay clear of an innermost loop's other
/// accesses: by alias analysis where it can, and else by comparing addresses
/// ahead of the loop.
///
///   if (n is too small to repay the check || c is in a[0] ... a[(n - 1) * s])
///     a copy of the original loop, never unrolled
///   else
///     the loop, for the caller to improve
///
/// The result holds for one thread and one run of the loop. That is enough
/// because nothing in the loop may synchronize.
///
/// LoopVersioningLICM would use the vectorizer's checks, which must also show
/// that 32-bit indices do not wrap, and are paid whatever the trip count. That
/// is too much for a GPU thread, which often enters the loop just once.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_MEMORY_OVERLAPCHECK_H
#define SLIPSTREAM_DEVICE_MEMORY_OVERLAPCHECK_H

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace slipstream {

/// Only create() changes the IR.
class OverlapCheck {
public:
  /// Bounds the registers that the locations take.
  static constexpr unsigned MaxLocations = 8;

  OverlapCheck(llvm::Loop &L, llvm::FunctionAnalysisManager &FAM);

  /// The loads and stores of \p L. Empty if it is a fallback or cannot have
  /// one, or may synchronize, stop midway or touch memory otherwise.
  static llvm::SmallVector<llvm::Instruction *> findAccesses(llvm::Loop &L);

  bool runsEveryTrip(const llvm::Instruction &I) const;
  bool haveSameAddress(llvm::Instruction &X, llvm::Instruction &Y) const;

  /// Adds what \p Access touches. Its address must be invariant, and it must
  /// run at every trip. \p Tags hold for all accesses to that location.
  void addLocation(llvm::Instruction &Access, const llvm::AAMDNodes &Tags);

  /// Asks that \p Access stay clear of the first \p Count locations. Fails if
  /// its addresses have no bounds that are known in advance.
  bool keepApart(llvm::Instruction &Access, unsigned Count);

  /// Whether the check can be made, and is likely to pay if it rids each trip
  /// of \p Saved accesses. A loop of fewer than \p MinTrips trips is not to be
  /// checked. Comes after all requests.
  bool isWorthwhile(unsigned Saved, unsigned MinTrips = 1);

  /// Whether alias analysis has settled every request.
  bool isProved() const { return Streams.empty(); }

  /// Makes the requests true in the loop, which gets a preheader and an exit
  /// block of its own. Keeps dominators and loops up to date.
  void create();

private:
  /// Accesses to the bytes from Begin up to End of an address, which moves by
  /// Step at each trip.
  struct Stream {
    llvm::Value *Address;
    const llvm::SCEV *Step;
    int64_t Begin, End;
    /// The locations that they may overlap, a bit each.
    unsigned Suspects;
    /// Each with its offset.
    llvm::SmallVector<std::pair<llvm::Instruction *, int64_t>, 2> Accesses;
  };

  struct Location {
    llvm::Value *Address;
    int64_t Size;
    llvm::AAMDNodes Tags;
  };

  const llvm::SCEV *getAddressSCEV(llvm::Value *Address) const;
  const llvm::SCEV *getStep(llvm::Value *V, llvm::Type *Wide,
                            unsigned Depth = 0) const;
  bool addToStream(llvm::Instruction &I, unsigned Suspects);
  bool canCheck(const Stream &S, const Location &Fixed) const;
  bool weigh(unsigned Saved, unsigned MinTrips);

  llvm::Value *expand(const llvm::SCEV *S);
  llvm::Value *createFirstValue(llvm::Value *V);
  llvm::Value *createOverlapTest(const Stream &S, llvm::Value *Overlaps);
  void prepare(llvm::Loop &Nest);
  llvm::BasicBlock *createFallback(llvm::Loop &Nest, llvm::BasicBlock *Entry);
  void createBranches();
  void stepAddresses(const Stream &S);

  llvm::Loop &L;
  llvm::LoopInfo &LI;
  llvm::DominatorTree &DT;
  llvm::AAResults &AA;
  llvm::ScalarEvolution &SE;
  llvm::SCEVExpander Expander;
  llvm::IRBuilder<> B;
  llvm::SmallVector<Location, 2> Locations;
  llvm::SmallVector<Stream, 4> Streams;
  llvm::SmallDenseMap<llvm::Value *, llvm::Value *> FirstValues;
  const llvm::SCEV *Backedges = nullptr;
  /// Up to this many trips, the original loop runs with no check.
  unsigned ShortTrips = 0;
  bool LengthVaries = false;
};

/// Redirects \p Access, a load or a store.
void setAddress(llvm::Instruction &Access, llvm::Value *Address);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_MEMORY_OVERLAPCHECK_H
