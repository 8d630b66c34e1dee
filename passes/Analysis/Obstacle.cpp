//===- Obstacle.cpp - Why a kernel keeps the runtime ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Obstacle.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace slipstream;

namespace {
struct Wording {
  StringLiteral Id, Reason, Cure;
};
} // namespace

static constexpr Wording Wordings[] = {
#define OBSTACLE(Id, Reason, Cure) {#Id, Reason, Cure},
#include "Analysis/Obstacles.def"
};

StringRef Obstacle::getId() const { return Wordings[Why].Id; }

std::string Obstacle::getReason() const {
  auto [Before, After] = Wordings[Why].Reason.split("{0}");
  return (Before + demangle(Subject) + After).str();
}

std::string Obstacle::getReasonWithLine() const {
  const DILocation *Place = Where ? Where->getDebugLoc().get() : nullptr;
  if (!Place || !Place->getLine())
    return getReason();
  return formatv("{0} ({1}:{2})", getReason(),
                 sys::path::filename(Place->getFilename()), Place->getLine());
}

OptimizationRemarkMissed Obstacle::explain(OptimizationRemarkMissed Remark,
                                           StringRef Code) const {
  Remark << " because " << ore::NV("Reason", getReason()) << "; "
         << ore::NV("Cure", Wordings[Why].Cure);
  if (!Code.empty())
    Remark << " (" << Code << ")";
  return Remark << " [" << getId() << "]";
}

DiagnosticLocation Obstacle::getLocation(const Function &Kernel) const {
  if (Where && Where->getDebugLoc())
    return Where->getDebugLoc();
  return Kernel.getSubprogram();
}
