//===- Unmapped.h - Objects that cannot be present --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// If a mapped object is present on the device, the kernel must see the
/// device's value and not the host's. It cannot be present if it is a local
/// whose address only reaches launches that wait, because each unmaps it again.
/// Under unified shared memory, though, another kernel may keep that address.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ARGUMENTS_PACKING_UNMAPPED_H
#define SLIPSTREAM_ARGUMENTS_PACKING_UNMAPPED_H

#include "OpenMP/LaunchSlots.h"

namespace slipstream {

class UnmappedObjects {
public:
  /// Looks at all \p Launches of \p M, before any is edited.
  UnmappedObjects(const llvm::Module &M, llvm::ArrayRef<LaunchSlots> Launches);

  /// Whether nothing but \p Entry maps its object, which has from \p MinBytes
  /// to \p MaxBytes, or points into it while \p Launch runs.
  bool isOnlyMappedBy(const LaunchSlots &Launch, unsigned Entry,
                      uint64_t MinBytes, uint64_t MaxBytes = UINT64_MAX) const;

private:
  /// Those of the launches that wait.
  llvm::SmallPtrSet<const llvm::Value *, 16> MapArrays;
  bool HasUnifiedMemory;
};

} // namespace slipstream

#endif // SLIPSTREAM_ARGUMENTS_PACKING_UNMAPPED_H
