//===- Extent.h - The memory that the host touches --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A check at each trip would keep the host's own loops from being vectorized.
/// So an access in a loop is checked once, ahead of it, for all its trips.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_TRANSFERS_EXTENT_H
#define SLIPSTREAM_HOST_TRANSFERS_EXTENT_H

#include "Host/Transfers/Library.h"
#include "Support/HelperBuilder.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace slipstream {

class Extent {
public:
  /// What \p Access may touch during \p L, or once if that is null.
  Extent(const HostAccess &Access, const llvm::Loop *L,
         llvm::ScalarEvolution &SE);

  /// Otherwise it counts as touching any memory.
  bool isBounded() const { return Low; }

  AddressRange expand(llvm::SCEVExpander &Expander,
                      llvm::Instruction &Before) const;

private:
  /// Wide enough not to overflow. High is null if there is only a start.
  const llvm::SCEV *Low = nullptr, *High = nullptr;
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_TRANSFERS_EXTENT_H
