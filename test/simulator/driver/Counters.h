// Counts what a warp would do in lockstep, although its lanes run one after
// another: the n-th visits of all lanes to a site are taken to be simultaneous.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SLIPSTREAM_SIMULATOR_DRIVER_COUNTERS_H
#define SLIPSTREAM_SIMULATOR_DRIVER_COUNTERS_H

#include "llvm/ADT/DenseMap.h"
#include <algorithm>
#include <cstdint>
#include <vector>

namespace slipsim {

/// A count for each site of the image. Clearing takes constant time, because
/// most threads visit few of the sites.
class VisitCounts {
public:
  explicit VisitCounts(uint64_t NumSites) : Slots(NumSites) {}

  void clear() { Zero = Highest; }

  /// Counts a visit and returns its number, from one.
  uint64_t visit(uint32_t Site) {
    uint64_t Slot = Slots[Site] = std::max(Slots[Site], Zero) + 1;
    Highest = std::max(Highest, Slot);
    return Slot - Zero;
  }

  uint64_t get(uint32_t Site) const {
    return std::max(Slots[Site], Zero) - Zero;
  }

private:
  /// A slot holds its count plus Zero. Anything lower predates the last clear.
  std::vector<uint64_t> Slots;
  uint64_t Zero = 0;
  uint64_t Highest = 0;
};

class WarpCounter {
public:
  explicit WarpCounter(uint64_t NumSites) : Busiest(NumSites) {}

  void clear() {
    Busiest.clear();
    Touched.clear();
  }

  /// Whether a lane's visit number \p Visit is the warp's first of that number.
  bool isNewVisit(uint32_t Site, uint64_t Visit) {
    if (Visit <= Busiest.get(Site))
      return false;
    Busiest.visit(Site);
    return true;
  }

  /// How many of an access's sectors no other lane has touched in the same
  /// visit. \p Remember is false when no other lane is left to ask.
  unsigned countNewSectors(uint32_t Site, uint64_t Visit, const void *Address,
                           uint64_t Bytes, bool Remember) {
    unsigned Count = 0;
    auto First = reinterpret_cast<uintptr_t>(Address);
    for (uint64_t Sector = First / SectorBytes;
         Sector * SectorBytes < First + Bytes; ++Sector) {
      Window Key{Visit << 24 ^ Site, Sector / 64};
      uint64_t Bit = uint64_t(1) << Sector % 64;
      if (!Remember) {
        Count += !(Touched.lookup(Key) & Bit);
        continue;
      }
      uint64_t &Bits = Touched[Key];
      Count += !(Bits & Bit);
      Bits |= Bit;
    }
    return Count;
  }

private:
  static constexpr uint64_t SectorBytes = 32;

  /// A visit to a site, and a run of 64 sectors.
  using Window = std::pair<uint64_t, uint64_t>;
  struct WindowInfo : llvm::DenseMapInfo<Window> {
    static unsigned getHashValue(const Window &W) {
      return (W.first + (W.second << 12)) * 0x9e3779b97f4a7c15 >> 36;
    }
  };

  VisitCounts Busiest;
  llvm::DenseMap<Window, uint64_t, WindowInfo> Touched;
};

} // namespace slipsim

#endif // SLIPSTREAM_SIMULATOR_DRIVER_COUNTERS_H
