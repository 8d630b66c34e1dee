//===- Remarks.h - Optimization remarks -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM 19's `<<` on a temporary remark does not compile as C++23, so code that
/// emits remarks includes this, whose overloads are preferred.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_SUPPORT_REMARKS_H
#define SLIPSTREAM_SUPPORT_REMARKS_H

#include "llvm/Analysis/OptimizationRemarkEmitter.h"

namespace slipstream {

#define SLIPSTREAM_APPEND(REMARK, PART)                                        \
  inline llvm::REMARK &operator<<(llvm::REMARK &&Remark, PART Part) {          \
    return Remark << Part;                                                     \
  }
#define SLIPSTREAM_REMARK(REMARK)                                              \
  SLIPSTREAM_APPEND(REMARK, llvm::StringRef)                                   \
  SLIPSTREAM_APPEND(REMARK, const llvm::ore::NV &)
SLIPSTREAM_REMARK(OptimizationRemark)
SLIPSTREAM_REMARK(OptimizationRemarkAnalysis)
SLIPSTREAM_REMARK(OptimizationRemarkMissed)
#undef SLIPSTREAM_REMARK
#undef SLIPSTREAM_APPEND

} // namespace slipstream

#endif // SLIPSTREAM_SUPPORT_REMARKS_H
