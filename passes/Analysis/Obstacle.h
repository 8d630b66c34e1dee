//===- Obstacle.h - Why a kernel keeps the runtime --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_OBSTACLE_H
#define SLIPSTREAM_ANALYSIS_OBSTACLE_H

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Instruction.h"
#include <string>

namespace slipstream {

struct Obstacle {
  enum Kind {
#define OBSTACLE(Id, Reason, Cure) Id,
#include "Analysis/Obstacles.def"
  };

  Kind Why;
  /// Null if the obstacle is the kernel as a whole.
  const llvm::Instruction *Where = nullptr;
  /// The function or construct at fault, where the reason names one.
  llvm::StringRef Subject = "";

  llvm::StringRef getId() const;
  llvm::DiagnosticLocation getLocation(const llvm::Function &Kernel) const;
  std::string getReason() const;
  /// For a text that stands at the kernel, and not at the obstacle.
  std::string getReasonWithLine() const;
  /// Ends \p Remark with the reason and with what the user can change. \p Code
  /// is stock's name for the same remark, if it has one.
  llvm::OptimizationRemarkMissed explain(llvm::OptimizationRemarkMissed Remark,
                                         llvm::StringRef Code = "") const;
};

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_OBSTACLE_H
