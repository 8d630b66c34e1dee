//===- SegmentLoads.h - Few loads for many arguments ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// AMDGPU's scalar unit loads 1, 2, 4, 8 or 16 words at once, from any word's
/// address, and has no loads of less. The back end joins only loads that touch
/// and are alike, so padding, unused arguments and mixed types split them.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ARGUMENTS_SEGMENTLOADS_H
#define SLIPSTREAM_ARGUMENTS_SEGMENTLOADS_H

#include "llvm/IR/IRBuilder.h"

namespace slipstream {

/// A value that lies in the argument segment.
struct SegmentField {
  llvm::Value *Old;
  uint64_t Offset;
  /// What the parameter's attributes say of it.
  llvm::AttributeSet Facts;
};

/// Replaces the uses of each field by a load from \p Segment, and returns the
/// number of loads. With \p Wide, neighbours share loads that end by \p Limit.
unsigned loadFields(llvm::IRBuilderBase &B, llvm::Value &Segment,
                    llvm::ArrayRef<SegmentField> Fields, uint64_t Limit,
                    bool Wide);

} // namespace slipstream

#endif // SLIPSTREAM_ARGUMENTS_SEGMENTLOADS_H
