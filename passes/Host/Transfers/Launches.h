//===- Launches.h - Launches and their buffers ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Joins what the host knows of a launch, its maps, with what the device images
/// say of its kernel.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_TRANSFERS_LAUNCHES_H
#define SLIPSTREAM_HOST_TRANSFERS_LAUNCHES_H

#include "OpenMP/Census.h"
#include "OpenMP/Maps.h"
#include "OpenMP/UseSummary.h"
#include <map>

namespace slipstream {

/// One entry of a launch. Its use holds if, at run time, no other entry leads
/// to its memory.
struct Buffer : MapEntry {
  bool Reads = true, Writes = true, Leaks = false;
  /// Whether this file starts work that may map it at the same time.
  bool MayBeShared = false;
  /// Whether the summary says so. Otherwise the kernel has no way to it.
  bool NeedsSummary = false;
  /// It is filled up to this many bytes, times the literal in CountEntry.
  uint64_t FilledBytes = 0;
  std::optional<unsigned> CountEntry;

  bool isUntouched() const { return !Reads && !Writes; }
  bool dropsCopyIn() const {
    return isCopied() && Type & map_type::To && (isUntouched() || FilledBytes);
  }
  bool dropsCopyBack() const {
    return isCopied() && Type & map_type::From && !Writes &&
           (!MayBeShared || !Reads);
  }

  /// A small one costs less with its launch, which waits once for everything,
  /// than by calls of its own.
  bool isSmall() const;
  /// Whether the device's copy may still be of use after the launch.
  bool isKeepable() const;

  /// Why a copy back stays that the kernel may have no use for, or nothing.
  llvm::StringRef getWhyCopiedBack() const;
};

struct Launch {
  llvm::CallBase *Call;
  LaunchMaps Maps;
  /// The kernel that the source names, and the one that is launched.
  llvm::StringRef Kernel, Launched;
  llvm::SmallVector<Buffer, 4> Buffers;

  bool isNarrowed() const;
  bool keepsAny() const;
};

class LaunchIndex {
public:
  explicit LaunchIndex(llvm::Module &M) : M(M), Copies(M) {}

  /// Reads the summaries, and stamps the kernels' entries. On an error, nothing
  /// is known of any kernel.
  llvm::Error readSummaries(bool &Changed);
  /// The part of that which changes nothing, and which getOrigin() needs.
  void readOrigins();
  /// The kernel that the source names.
  llvm::StringRef getOrigin(const LaunchSite &Site) const;

  /// Knows nothing yet of the kernel's uses. Fails if the maps are unfamiliar.
  std::optional<Launch> read(const LaunchSite &Site) const;
  /// Why the launch's maps stay as written, or nothing.
  static std::string getWhySkipped(const LaunchSite &Site);

  /// Finds the launches that are familiar, and have not been rewritten yet.
  void collect();
  const Launch *find(const llvm::Value &Call) const;
  /// The launches that were passed over, other than rewritten ones.
  llvm::ArrayRef<LaunchSite> getSkipped() const { return Skipped; }
  /// Marks the launch as rewritten.
  static void markDone(llvm::CallBase &Call);

  /// The functions that launch a kernel, or call one that does.
  std::vector<llvm::Function *> findLaunchers() const;

  Census &getCensus() { return Copies; }

private:
  void addUses(Launch &L) const;

  llvm::Module &M;
  Census Copies;
  UseSummary Uses;
  /// The kernel that each of the plugin's own entries stands for.
  llvm::StringMap<std::string> Origins;
  std::map<const llvm::Value *, Launch> Launches;
  std::vector<LaunchSite> Skipped;
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_TRANSFERS_LAUNCHES_H
