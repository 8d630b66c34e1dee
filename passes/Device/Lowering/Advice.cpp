//===- Advice.cpp - How the host should launch a kernel -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/Advice.h"
#include "Target/GPUTarget.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace slipstream;

/// Kernels of one name, from any file and any release, must be able to stand in
/// for each other, with either's environment. A change to what a launch may
/// assume of them, their block size included, needs new suffixes.
static constexpr StringLiteral AnyBlockSuffix = "_wide1",
                               AnyGridSuffix = "_grid1";

Function *slipstream::createWideEntry(const KernelModel &Model, bool AnyGrid) {
  Function &Kernel = *Model.Kernel;
  std::string Name =
      (Kernel.getName() + (AnyGrid ? AnyGridSuffix : AnyBlockSuffix)).str();
  if (Kernel.getParent()->getNamedValue(Name))
    return nullptr;
  ValueToValueMapTy Map;
  Function *Entry = CloneFunction(&Kernel, Map);
  Entry->setName(Name);
  GPUTarget::declareCopy(*Entry, Model.Environment.MaxBlockSize);
  copyEnvironment(*Model.EnvironmentVariable, *Entry,
                  Model.Environment.MaxBlockSize);
  return Entry;
}

std::optional<LaunchAdvice>
slipstream::adviseLaunch(const KernelModel &Model,
                         const std::optional<GridAdvice> &Grid) {
  LaunchAdvice Advice;
  // A `thread_limit` that is not constant leaves the block's size open.
  constexpr unsigned UsualBlockSize = 128;
  unsigned BlockSize = Model.Environment.MaxBlockSize;
  if (Grid ||
      (Model.Mapping == TeamMapping::ThreadPerTeam && Model.HasShortIterations))
    Advice.IterationsPerBlock =
        BlockSize <= KernelModel::WideBlockSize ? BlockSize : UsualBlockSize;
  if (Model.IsWidened) {
    Advice.Entry = Model.Kernel->getName();
    Advice.Grid = Grid;
  } else if (Advice.IterationsPerBlock == 1) {
    return std::nullopt;
  }
  return Advice;
}

bool slipstream::hasFreeLoop(const KernelModel &Model) {
  return Model.Mapping == TeamMapping::AllThreads && Model.HasDistribute &&
         Model.Environment.MaxBlockSize > 1 &&
         !Model.Environment.HasTeamCount && !Model.ObservesMapping &&
         !Model.HasIdleThreads && !Model.Synchronizes;
}
